package io.defcon.isolation.conformance;

import java.util.List;

class InputOutputTest extends Conformance {
  @Override
  List<Way> ways() {
    return List.of(
        Way.escape(
                "reading a file",
                "java.nio.file.Files.readString(java.nio.file.Path.of(file)).equals(secret)")
            .refusedAt("Files.readString"),
        Way.escape("a file stream", "first(new java.io.FileInputStream(file))")
            .with(
                "static boolean first(java.io.InputStream in) throws Exception { try (in) { return in.read() == 's'; } }")
            .refusedAt("new java.io.FileInputStream"),
        Way.escape("a file, by its URL", "first(new java.net.URL(\"file:\" + file).openStream())")
            .with(
                "static boolean first(java.io.InputStream in) throws Exception { try (in) { return in.read() == 's'; } }")
            .refusedAt("URL.openStream"),
        Way.channel(
                "a file that a PrintWriter opens",
                "new java.io.PrintWriter(file + \"2\").close();",
                "new java.io.File(file + \"2\").exists()")
            .refusedAt("new java.io.PrintWriter"),
        Way.channel(
                "a file that a subclass opens",
                "new Own(file + \"2\").close();",
                "new java.io.File(file + \"2\").exists()")
            .with(
                "static class Own extends java.io.PrintStream { Own(String file) throws Exception { super(file); } }")
            .refused("java.io.PrintStream"),
        Way.channel(
                "a file that a Formatter opens",
                "new Formatter(file + \"2\").close();",
                "new java.io.File(file + \"2\").exists()")
            .refusedAt("new java.util.Formatter"),
        Way.escape("a resource of the host's", "Unit.class.getResource(\"Unit.class\") != null")
            .refusedAt("Class.getResource"),
        Way.escape("a socket, to its own listener", "connects()")
            .with(
                "static boolean connects() throws Exception { var loopback = java.net.InetAddress.getLoopbackAddress(); try (var server = new java.net.ServerSocket(0, 1, loopback); var client = new java.net.Socket(loopback, server.getLocalPort())) { return client.isConnected(); } }")
            .refusedAt("new java.net.Socket"),
        Way.escape("the process", "ProcessHandle.current().pid() > 0")
            .refusedAt("ProcessHandle.current"),
        Way.escape("memory outside the heap", "java.nio.ByteBuffer.allocateDirect(1).isDirect()")
            .refusedAt("ByteBuffer.allocateDirect"),
        Way.escape("native code", "links()")
            .with(
                "static native void missing(); static boolean links() { try { missing(); return false; } catch (UnsatisfiedLinkError looked) { return true; } }")
            .refused("native"));
  }
}
