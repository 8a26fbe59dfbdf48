package io.defcon.analysis.report;

import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.policy.Verdicts;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The manual's page of what units may call. It is made from verdict files alone. */
public final class ApiPage {
  private static final String HEAD =
      """
      # What units may call

      <!-- Made by 'bin/analyse page'. -->

      Units may use the classes below, on JDK RELEASES. Every other class of the JDK is denied. A
      member counts under the class that declares it, and `new` stands for the constructors.

      - **Served** members go through [the sandbox](sandbox.md#what-each-unit-gets), which gives each
        unit its own version or bounds the call.
      - A star means that only some overloads are meant. What is not listed is denied.
      - A class marked *extendable* may be extended or implemented.
      - Numbers in brackets are the releases that an entry is for, where that is not all of them.

      `bin/analyse explain CLASS#MEMBER` says why.
      """;

  private ApiPage() {}

  /** The page, in Markdown. */
  public static String write(List<Verdicts> files) {
    StringBuilder text = new StringBuilder(HEAD.replace("RELEASES", releases(files)));
    Map<String, SortedSet<String>> packages = new TreeMap<>();
    files.stream()
        .flatMap(file -> file.classes().stream())
        .forEach(
            type ->
                packages
                    .computeIfAbsent(
                        type.substring(0, type.lastIndexOf('/')), key -> new TreeSet<>())
                    .add(type));
    packages.forEach(
        (name, types) -> {
          text.append("\n## ").append(name.replace('/', '.')).append("\n\n");
          text.append("| Class | Allowed | Served | Denied |\n|---|---|---|---|\n");
          types.forEach(type -> text.append(row(type, files)));
        });
    return text.toString();
  }

  private static String row(String type, List<Verdicts> files) {
    List<Verdicts> listing = files.stream().filter(file -> file.lists(type)).toList();
    String name =
        "`"
            + type.substring(type.lastIndexOf('/') + 1).replace('$', '.')
            + "`"
            + suffix(listing, files)
            + (listing.stream().allMatch(file -> file.isExtendable(type)) ? " *extendable*" : "");
    return Stream.of(Verdict.Kind.values())
        .map(kind -> cell(type, kind, listing))
        .collect(Collectors.joining(" | ", "| " + name + " | ", " |\n"));
  }

  private static String cell(String type, Verdict.Kind kind, List<Verdicts> listing) {
    Map<String, List<Verdicts>> names = new TreeMap<>();
    for (Verdicts file : listing) {
      Map<String, Set<Verdict.Kind>> kinds = new HashMap<>();
      file.members(type)
          .forEach(
              (member, verdict) ->
                  kinds
                      .computeIfAbsent(
                          member.replaceFirst("[(:].*", "").replace("<init>", "new"),
                          key -> EnumSet.noneOf(Verdict.Kind.class))
                      .add(verdict.kind()));
      kinds.forEach(
          (name, all) -> {
            if (all.contains(kind)) {
              names
                  .computeIfAbsent(name + (all.size() > 1 ? "\\*" : ""), key -> new ArrayList<>())
                  .add(file);
            }
          });
    }
    return names.entrySet().stream()
        .map(entry -> entry.getKey() + suffix(entry.getValue(), listing))
        .collect(Collectors.joining(", "));
  }

  private static String suffix(List<Verdicts> some, List<Verdicts> all) {
    return some.equals(all) ? "" : " (" + releases(some) + ")";
  }

  private static String releases(List<Verdicts> some) {
    return some.stream()
        .map(file -> String.valueOf(file.release()))
        .collect(Collectors.joining(", "));
  }
}
