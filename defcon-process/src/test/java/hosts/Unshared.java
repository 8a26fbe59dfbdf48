package hosts;

/** A type that the jar does not have. */
public record Unshared(String text) {}
