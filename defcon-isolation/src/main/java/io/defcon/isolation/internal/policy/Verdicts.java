package io.defcon.isolation.internal.policy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed verdict file. Whatever it does not list is denied. */
public final class Verdicts {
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
  int firstJdk;
  int lastJdk;

  Verdicts() {}

  private static final class Shipped {
    static final Verdicts VERDICTS = read("jdk.verdicts");

    private static Verdicts read(String name) {
      try (InputStream in = requireNonNull(Verdicts.class.getResourceAsStream(name), name)) {
        return VerdictParser.parse(name, new String(in.readAllBytes(), StandardCharsets.UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** The file that comes with this library. */
  public static Verdicts shipped() {
    return Shipped.VERDICTS;
  }

  /** Whether the file was written for this feature release of the JDK. */
  public boolean covers(int feature) {
    return feature >= firstJdk && feature <= lastJdk;
  }

  /** The releases that it covers, for a message. */
  public String releases() {
    return firstJdk + " to " + lastJdk;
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
