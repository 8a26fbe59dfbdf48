package io.defcon.isolation.internal.policy;

/**
 * A method, constructor or field, in the JVM's notation.
 *
 * @param owner the internal name of a class
 * @param name the member's name
 * @param descriptor its type; a method's begins with a bracket
 */
public record Member(String owner, String name, String descriptor) {
  /** Whether it is a field. */
  public boolean isField() {
    return !descriptor.startsWith("(");
  }

  /** As the verdict file writes it, after its class. */
  public String signature() {
    return name + (isField() ? ":" : "") + descriptor;
  }

  @Override
  public String toString() {
    String type = owner.replace('/', '.');
    return name.equals("<init>") ? "new " + type : type + "." + name;
  }
}
