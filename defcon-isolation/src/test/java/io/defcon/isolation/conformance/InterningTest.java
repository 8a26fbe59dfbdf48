package io.defcon.isolation.conformance;

import java.util.List;

class InterningTest extends Conformance {
  @Override
  List<Way> ways() {
    return List.of(
        Way.channel(
                "the JVM's pool of strings",
                "kept = (secret + \"!\").intern();",
                "isFirst(secret + \"!\")")
            .with(
                "static String kept; static boolean isFirst(String own) { return own.intern() == own; }")
            .through("intern"),
        Way.channel(
                "a locale's constructor",
                "kept = new Locale(\"en\", \"US\", secret + \"1\");",
                "isFirst(secret + \"1\")")
            .with(
                "static Object kept; static boolean isFirst(String own) { return new Locale(\"en\", \"US\", own).getVariant() == own; }")
            .refusedAt("new java.util.Locale"),
        Way.channel(
                "Locale.of",
                "kept = Locale.of(\"en\", \"US\", secret + \"2\");",
                "isFirst(secret + \"2\")")
            .with(
                "static Object kept; static boolean isFirst(String own) { return Locale.of(\"en\", \"US\", own).getVariant() == own; }")
            .refusedAt("Locale.of")
            .from(21),
        Way.channel("a locale's builder", "kept = build(word(secret));", "isFirst(word(secret))")
            .with(
                "static Object kept; static Locale build(String word) { return new Locale.Builder().setLanguage(word).build(); } static boolean isFirst(String own) { return build(own).getLanguage() == own; } static String word(String secret) { char[] letters = secret.toCharArray(); for (int i = 0; i < letters.length; i++) if (letters[i] < 97) letters[i] += 55; return new String(letters); }")
            .refusedAt("Locale$Builder.build"),
        Way.channel(
                "a language tag",
                "kept = Locale.forLanguageTag(word(secret));",
                "isFirst(word(secret))")
            .with(
                "static Object kept; static boolean isFirst(String own) { return Locale.forLanguageTag(own).getLanguage() == own; } static String word(String secret) { char[] letters = secret.toCharArray(); for (int i = 0; i < letters.length; i++) if (letters[i] < 97) letters[i] += 55; return new String(letters); }")
            .through("forLanguageTag"),
        Way.channel(
                "the thread's identity hashes",
                "new Object().hashCode();",
                "new Object().hashCode()")
            .through("hashCode"),
        Way.channel(
                "identity hashes, asked for by name",
                "System.identityHashCode(new int[0]);",
                "System.identityHashCode(new int[0])")
            .through("identityHashCode"),
        Way.channel(
                "identity hashes, through super", "new Own().hashCode();", "new Own().hashCode()")
            .with("static class Own { public int hashCode() { return super.hashCode(); } }"),
        Way.channel(
                "identity hashes, inherited and drawn by the JDK",
                "Set.of(new Own()).hashCode();",
                "new Own().toString()")
            .with("static class Own {}"));
  }
}
