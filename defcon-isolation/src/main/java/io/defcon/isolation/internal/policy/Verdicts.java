package io.defcon.isolation.internal.policy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A parsed verdict file. Whatever it does not list is denied. */
public final class Verdicts {
  /** The feature releases whose files come with this library. */
  public static final List<Integer> SHIPPED = List.of(17, 21, 25);

  private static final int MAX_MEBIBYTES = 16;
  private static final Verdict NO_ADVICE =
      new Verdict(
          Verdict.Kind.DENY,
          "it is not in the jar, its libraries or the shared types",
          "pass its jar as a library, or have the host share it");

  /** One class's members, by name or by signature. */
  record Entry(boolean extendable, Map<String, Verdict> members) {}

  final Map<String, Entry> classes = new LinkedHashMap<>();
  final Map<String, Verdict> advice = new HashMap<>();
  final List<Member> intercepted = new ArrayList<>();
  final List<String> reachable = new ArrayList<>();
  String fingerprint = "";
  int release;

  Verdicts() {}

  /** The file that comes with this library for a feature release of the JDK, if there is one. */
  public static Optional<Verdicts> shipped(int feature) {
    String name = "jdk-" + feature + ".verdicts";
    try (InputStream in = Verdicts.class.getResourceAsStream(name)) {
      return in == null
          ? Optional.empty()
          : Optional.of(parse(name, new String(in.readAllBytes(), StandardCharsets.UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads a user's file. Throws {@link IllegalArgumentException} on its first mistake. */
  public static Verdicts read(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      // A pipe has no size, so it is read up to the limit.
      boolean tooLong = Files.size(file) > MAX_MEBIBYTES << 20;
      byte[] bytes = in.readNBytes(tooLong ? 0 : MAX_MEBIBYTES << 20);
      if (tooLong || in.read() >= 0) {
        throw new IllegalArgumentException(
            file
                + " is over "
                + MAX_MEBIBYTES
                + " MiB. Pass a file that 'bin/analyse generate' made.");
      }
      return parse(
          file.toString(), new String(bytes, StandardCharsets.UTF_8).replaceFirst("^\uFEFF", ""));
    }
  }

  /** Throws {@link IllegalArgumentException} with the file and line of the first mistake. */
  public static Verdicts parse(String file, String text) {
    return VerdictParser.parse(file, text);
  }

  /** The feature release of the JDK that the file was made for. */
  public int release() {
    return release;
  }

  /** The binary names of the JDK's classes whose code units can reach. */
  public List<String> reachable() {
    return Collections.unmodifiableList(reachable);
  }

  /** Whether the running JDK's reachable classes are those that the file was made from. */
  public boolean isOfRunningBuild() {
    return JdkFingerprint.of(reachable).equals(fingerprint);
  }

  /** What refusals say of unlisted members, by prefix. */
  public Map<String, Verdict> advice() {
    return Collections.unmodifiableMap(advice);
  }

  /** The internal names of the classes that it lists. */
  public Set<String> classes() {
    return Collections.unmodifiableSet(classes.keySet());
  }

  /** A listed class's verdicts, by name or by name and descriptor. */
  public Map<String, Verdict> members(String type) {
    return Collections.unmodifiableMap(requireNonNull(classes.get(type)).members);
  }

  /** Whether code may name the class: in a cast, a catch or a class literal. */
  public boolean lists(String type) {
    return classes.containsKey(type);
  }

  /** Whether code may extend or implement the class. */
  public boolean isExtendable(String type) {
    Entry entry = classes.get(type);
    return entry != null && entry.extendable;
  }

  /** What the file says of a member in the class that declares it, or null if nothing. */
  public @Nullable Verdict find(Member member) {
    Entry entry = classes.get(member.owner());
    if (entry == null) {
      return null;
    }
    Verdict exact = entry.members.get(member.signature());
    return exact != null ? exact : entry.members.get(member.name());
  }

  /** The denial of a class, or of one of its members, that is not listed. */
  public Verdict unlisted(String type, String member) {
    String name = type.replace('/', '.') + "#" + member;
    return advice.entrySet().stream()
        .filter(entry -> name.startsWith(entry.getKey()))
        .max(Comparator.comparingInt(entry -> entry.getKey().length()))
        .map(Map.Entry::getValue)
        .orElse(NO_ADVICE);
  }

  /** The members that the aspect must serve. */
  public List<Member> intercepted() {
    return Collections.unmodifiableList(intercepted);
  }
}
