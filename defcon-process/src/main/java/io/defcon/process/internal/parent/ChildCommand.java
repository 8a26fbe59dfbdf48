package io.defcon.process.internal.parent;

import io.defcon.Unit;
import io.defcon.formats.bytes.ByteReader;
import io.defcon.isolation.internal.load.JarImage;
import io.defcon.process.internal.child.ChildMain;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;

/** The command line of a child JVM. */
final class ChildCommand {
  /** A class of each jar that the child needs. It gets none of the host's. */
  private static final List<String> NEEDED =
      List.of(
          ChildMain.class.getName(),
          ByteReader.class.getName(),
          JarImage.class.getName(),
          Unit.class.getName(),
          "com.lmax.disruptor.RingBuffer",
          "org.objectweb.asm.ClassReader",
          "org.objectweb.asm.tree.ClassNode",
          "org.objectweb.asm.commons.Remapper",
          "org.aspectj.lang.JoinPoint");

  private static final List<String> FLAGS =
      List.of(
          "-XX:+UseSerialGC",
          "-Xmn8m", // Frequent young collections tell the parent early what it can let go of.
          "-XX:SurvivorRatio=3", // Weak references that spill from there are cleared late.
          "-XX:+ExitOnOutOfMemoryError",
          "-XX:+UseCountedLoopSafepoints", // Or a long loop would keep the JVM from halting.
          "-XX:LoopStripMiningIter=1000",
          "-XX:-OmitStackTraceInFastThrow", // A shared exception would be a channel between units.
          "-XX:-UsePerfData",
          "-XX:+DisableAttachMechanism",
          "-XX:+SuppressFatalErrorMessage", // A crash log would hold secrets.
          "-XX:-CreateCoredumpOnCrash");

  private static final int LEAST_METASPACE_MIB = 128;

  private ChildCommand() {}

  static ProcessBuilder command(ChildSettings settings, Path folder) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Xmx" + settings.heapMib() + "m");
    command.add("-Xms16m");
    command.add("-XX:MaxMetaspaceSize=" + Math.max(LEAST_METASPACE_MIB, settings.heapMib()) + "m");
    command.addAll(FLAGS);
    // So that a unit formats text as it would in this JVM.
    Locale locale = Locale.getDefault();
    command.add("-Duser.language=" + locale.getLanguage());
    command.add("-Duser.country=" + locale.getCountry());
    command.add("-Duser.timezone=" + TimeZone.getDefault().getID());
    command.add("-Dfile.encoding=" + Charset.defaultCharset().name());
    command.addAll(
        List.of("-cp", classPath(), ChildMain.class.getName(), String.valueOf(settings.heapMib())));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> !name.matches("LANG|LC_\\w+|SystemRoot"));
    return builder;
  }

  private static String classPath() throws IOException {
    Set<String> entries = new LinkedHashSet<>();
    for (String name : NEEDED) {
      try {
        Class<?> type = Class.forName(name, false, ChildCommand.class.getClassLoader());
        entries.add(
            new File(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .getAbsolutePath());
      } catch (ClassNotFoundException | URISyntaxException | RuntimeException e) {
        throw new IOException(
            name + " is not in a jar file or folder of its own. Unpack any nested jars", e);
      }
    }
    return String.join(File.pathSeparator, entries);
  }
}
