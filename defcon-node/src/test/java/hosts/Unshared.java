package hosts;

/** A type that is not shared with other nodes. */
public record Unshared(String text) {}
