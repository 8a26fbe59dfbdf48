package hosts;

/** A type that the other side does not have. */
public record Unshared(String text) {}
