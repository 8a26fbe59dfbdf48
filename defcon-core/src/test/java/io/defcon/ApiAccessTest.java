package io.defcon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.internal.apiaccess.ApiAccess;
import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Each test loads the classes anew, since they are initialised only once. */
class ApiAccessTest {
  static final List<Class<?>> INVOLVED =
      List.of(
          ApiAccess.Installed.class,
          ApiAccess.class,
          PackageAccess.class,
          Tag.class,
          Label.class,
          Filter.class,
          UnitSpec.class);

  @ParameterizedTest
  @FieldSource("INVOLVED")
  void anyClassMayBeInitialisedFirst(Class<?> first) throws Exception {
    try (URLClassLoader loader = newLoader()) {
      initialise(first, loader);
      assertInstalled(loader);
    }
  }

  @RepeatedTest(20)
  void threadsMayInitialiseThemAllAtOnce() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (URLClassLoader loader = newLoader()) {
      CyclicBarrier together = new CyclicBarrier(INVOLVED.size());
      List<Callable<Class<?>>> tasks = new ArrayList<>();
      for (Class<?> type : INVOLVED) {
        loader.loadClass(type.getName());
        tasks.add(
            () -> {
              together.await();
              return initialise(type, loader);
            });
      }
      for (Future<Class<?>> done : threads.invokeAll(tasks, 30, TimeUnit.SECONDS)) {
        done.get();
      }
      assertInstalled(loader);
    } finally {
      threads.shutdownNow();
    }
  }

  @Test
  void noOtherCodeCanInstallOneEvenIfItComesFirst() throws Exception {
    try (URLClassLoader loader = newLoader()) {
      Constructor<?> another = initialise(PackageAccess.class, loader).getDeclaredConstructor();
      another.setAccessible(true);
      assertThatThrownBy(another::newInstance)
          .cause()
          .hasMessageContaining("the only implementation");
      assertInstalled(loader);
    }
  }

  private static URLClassLoader newLoader() {
    URL core = PackageAccess.class.getProtectionDomain().getCodeSource().getLocation();
    return new URLClassLoader(new URL[] {core}, ClassLoader.getPlatformClassLoader());
  }

  private static Class<?> initialise(Class<?> type, ClassLoader loader) throws Exception {
    return Class.forName(type.getName(), true, loader);
  }

  private static void assertInstalled(ClassLoader loader) throws Exception {
    assertThat(initialise(ApiAccess.Installed.class, loader).getField("API").get(null))
        .isInstanceOf(initialise(PackageAccess.class, loader));
  }
}
