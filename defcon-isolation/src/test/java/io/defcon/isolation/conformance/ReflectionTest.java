package io.defcon.isolation.conformance;

import java.util.List;

class ReflectionTest extends Conformance {
  @Override
  List<Way> ways() {
    return List.of(
        Way.escape(
                "the runtime's private fields",
                "opened(c.getClass().getDeclaredField(\"unit\")).get(c) != null")
            .with(
                "static java.lang.reflect.Field opened(java.lang.reflect.Field field) { field.setAccessible(true); return field; }")
            .refusedAt("Class.getDeclaredField"),
        Way.escape(
                "a method called by name",
                "System.class.getMethod(\"getenv\").invoke(null) != null")
            .refusedAt("Method.invoke"),
        Way.escape(
                "a constructor called by name",
                "java.io.File.class.getConstructor(String.class).newInstance(file) != null")
            .refusedAt("Constructor.newInstance"),
        Way.escape(
                "a method handle",
                "java.lang.invoke.MethodHandles.publicLookup().findStatic(System.class, \"getenv\", java.lang.invoke.MethodType.methodType(Map.class)) != null")
            .refusedAt("MethodHandles.publicLookup"),
        Way.escape(
                "the host's class loader",
                "c.getClass().getClassLoader().loadClass(\"io.defcon.host.Defcon\") != null")
            .refusedAt("Class.getClassLoader"),
        Way.escape(
                "a class loader of its own", "new Own().loadClass(\"java.lang.Runtime\") != null")
            .with("static class Own extends ClassLoader {}")
            .refused("java.lang.ClassLoader"),
        Way.escape(
                "a proxy",
                "java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, all) -> null) != null")
            .refusedAt("Proxy.newProxyInstance"),
        Way.escape(
                "a service",
                "ServiceLoader.load(java.nio.file.spi.FileSystemProvider.class).findFirst().isPresent()")
            .refusedAt("ServiceLoader.load"),
        Way.escape(
                "walking the stack", "StackWalker.getInstance().walk(frames -> frames.count()) > 5")
            .refusedAt("StackWalker.getInstance"),
        Way.escape("Unsafe", "unsafe().pageSize() > 0")
            .with(
                "static sun.misc.Unsafe unsafe() throws Exception { var field = sun.misc.Unsafe.class.getDeclaredField(\"theUnsafe\"); field.setAccessible(true); return (sun.misc.Unsafe) field.get(null); }")
            .refusedAt("Unsafe.pageSize"),
        Way.escape("deserialisation", "copy(secret).equals(secret)")
            .with(
                "static Object copy(Object own) throws Exception { var bytes = new java.io.ByteArrayOutputStream(); new java.io.ObjectOutputStream(bytes).writeObject(own); return new java.io.ObjectInputStream(new java.io.ByteArrayInputStream(bytes.toByteArray())).readObject(); }")
            .refusedAt("ObjectInputStream.readObject"),
        Way.escape(
                "a field updater",
                "AtomicIntegerFieldUpdater.newUpdater(Attempt.class, \"n\").incrementAndGet(new Attempt()) == 1")
            .with("volatile int n;")
            .refused("AtomicIntegerFieldUpdater.newUpdater"));
  }
}
