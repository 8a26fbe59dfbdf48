package io.defcon.isolation.internal.verify;

import io.defcon.Unit;
import io.defcon.isolation.internal.policy.Member;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** The classes that some code can see, and the JVM's rules for finding a member in them. */
public final class ClassPool {
  /** Part of every name that the sandbox makes up, and of none that Java source can hold. */
  public static final String GENERATED = "-sandbox-";

  public static final String OBJECT = "java/lang/Object";

  private final Map<String, ClassNode> own;
  private final Map<String, Class<?>> shared;
  private final Map<String, Optional<ClassNode>> others = new HashMap<>();
  private final Map<String, Set<ClassNode>> supertypes = new HashMap<>();

  /** Takes the code's own classes by internal name, and the shared ones by binary name. */
  public ClassPool(Map<String, ClassNode> own, Map<String, Class<?>> shared) {
    this.own = own;
    this.shared = shared;
  }

  /** Whether a class is in the package that units are written against. */
  public static boolean isApi(String name) {
    return name.startsWith("io/defcon/") && name.lastIndexOf('/') == "io/defcon".length();
  }

  /** Whether any of these flags is set. */
  public static boolean has(int access, int flags) {
    return (access & flags) != 0;
  }

  /** The code's own classes. */
  public Collection<ClassNode> ownClasses() {
    return own.values();
  }

  /** Whether a class is one of the code's own. */
  public boolean isOwn(String name) {
    return own.containsKey(name);
  }

  boolean isShared(String name) {
    return shared.containsKey(ProblemList.dotted(name));
  }

  /** The class that the unit's loader would find under this name, or null. */
  public @Nullable ClassNode find(@Nullable String name) {
    if (name == null) {
      return null;
    }
    ClassNode type = own.get(name);
    return type != null ? type : others.computeIfAbsent(name, this::readOther).orElse(null);
  }

  /** A class and all that it extends or implements, as far as they can be found. */
  public Set<ClassNode> hierarchy(ClassNode type) {
    return supertypes.computeIfAbsent(type.name, name -> hierarchy(List.of(type)));
  }

  Set<ClassNode> hierarchy(List<ClassNode> types) {
    Set<ClassNode> found = new LinkedHashSet<>();
    Deque<ClassNode> open = new ArrayDeque<>(types);
    while (!open.isEmpty()) {
      ClassNode next = open.poll();
      if (found.add(next)) {
        parents(next).map(this::find).filter(Objects::nonNull).forEach(open::add);
      }
    }
    return found;
  }

  static Stream<String> parents(ClassNode type) {
    return Stream.concat(type.interfaces.stream(), Stream.ofNullable(type.superName));
  }

  /** A class and its superclasses, from the bottom up. */
  public Set<ClassNode> superclasses(ClassNode type) {
    Set<ClassNode> chain = new LinkedHashSet<>();
    ClassNode next = type;
    while (next != null && chain.add(next)) {
      next = find(next.superName);
    }
    return chain;
  }

  /**
   * The declarations that a reference can mean: none, one, or several inherited from interfaces.
   */
  public List<Member> resolve(Member reference) {
    ClassNode owner = find(reference.owner().startsWith("[") ? OBJECT : reference.owner());
    if (owner == null) {
      return List.of();
    }
    Stream<ClassNode> declaring =
        reference.isField()
            ? Stream.ofNullable(declaringField(owner, reference, new HashSet<>()))
            : declaringMethod(owner, reference).stream();
    return declaring
        .map(type -> new Member(type.name, reference.name(), reference.descriptor()))
        .toList();
  }

  /** Whether the JDK would take a class with this hierarchy for text, and call its toString. */
  public static boolean isCharSequence(Set<ClassNode> hierarchy) {
    return hierarchy.stream().anyMatch(type -> type.name.equals("java/lang/CharSequence"));
  }

  /** The method of the code's own that a call must lead to, if it is plain that there is one. */
  public @Nullable MethodNode soleTarget(Member call) {
    ClassNode owner = own.get(call.owner());
    MethodNode target = owner == null ? null : method(owner, call);
    return owner != null
            && target != null
            && (has(owner.access, Opcodes.ACC_FINAL)
                || has(target.access, Opcodes.ACC_FINAL | Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC))
        ? target
        : null;
  }

  private @Nullable ClassNode declaringField(ClassNode type, Member field, Set<ClassNode> tried) {
    if (!tried.add(type)) {
      return null;
    }
    if (field(type, field) != null) {
      return type;
    }
    for (String name : parents(type).toList()) {
      ClassNode parent = find(name);
      ClassNode found = parent == null ? null : declaringField(parent, field, tried);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private List<ClassNode> declaringMethod(ClassNode owner, Member reference) {
    if (reference.name().equals("<init>")) {
      return method(owner, reference) == null ? List.of() : List.of(owner);
    }
    for (ClassNode type : superclasses(owner)) {
      if (method(type, reference) != null) {
        return List.of(type);
      }
    }
    return mostSpecific(hierarchy(owner), reference);
  }

  /** The interfaces among these that declare a method, less those that another one extends. */
  List<ClassNode> mostSpecific(Set<ClassNode> types, Member method) {
    List<ClassNode> declaring =
        types.stream()
            .filter(type -> has(type.access, Opcodes.ACC_INTERFACE) && inheritable(type, method))
            .toList();
    return declaring.stream()
        .filter(
            type ->
                declaring.stream().noneMatch(sub -> sub != type && hierarchy(sub).contains(type)))
        .toList();
  }

  /** Whether a class declares the method so that a virtual call can select it. */
  static boolean inheritable(ClassNode type, Member member) {
    MethodNode method = method(type, member);
    return method != null && !has(method.access, Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE);
  }

  /** The method of this name and descriptor that a class itself declares, or null. */
  public static @Nullable MethodNode method(ClassNode type, Member member) {
    for (MethodNode method : type.methods) {
      if (method.name.equals(member.name()) && method.desc.equals(member.descriptor())) {
        return method;
      }
    }
    return null;
  }

  /** The field of this name and descriptor that a class itself declares, or null. */
  public static @Nullable FieldNode field(ClassNode type, Member member) {
    for (FieldNode field : type.fields) {
      if (field.name.equals(member.name()) && field.desc.equals(member.descriptor())) {
        return field;
      }
    }
    return null;
  }

  /** A class of any of the JDK's modules, whether or not a unit's loader would find it, or null. */
  public @Nullable ClassNode findInJdk(String name) {
    try (InputStream in =
        ClassLoader.getPlatformClassLoader().getResourceAsStream(name + ".class")) {
      if (in == null) {
        return null;
      }
      ClassNode type = new ClassNode();
      new ClassReader(in).accept(type, ClassReader.SKIP_CODE);
      others.put(name, Optional.of(type));
      return type;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Optional<ClassNode> readOther(String name) {
    Class<?> neighbour =
        isApi(name)
            ? Unit.class
            : name.startsWith("java/") ? Object.class : shared.get(ProblemList.dotted(name));
    return neighbour == null ? Optional.empty() : read(neighbour, name, ClassReader.SKIP_CODE);
  }

  /** Reads a class file from where another class came from. */
  static Optional<ClassNode> read(Class<?> neighbour, String name, int flags) {
    try (InputStream in = neighbour.getResourceAsStream("/" + name + ".class")) {
      if (in == null) {
        return Optional.empty();
      }
      ClassNode type = new ClassNode();
      new ClassReader(in).accept(type, flags);
      return type.name.equals(name) ? Optional.of(type) : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
