package io.defcon.analysis.jdk;

import io.defcon.analysis.jdk.Fact.Kind;
import io.defcon.isolation.internal.policy.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import soot.ArrayType;
import soot.Body;
import soot.G;
import soot.RefType;
import soot.Scene;
import soot.SootClass;
import soot.SootFieldRef;
import soot.SootMethod;
import soot.SootMethodRef;
import soot.Unit;
import soot.jimple.AssignStmt;
import soot.jimple.DynamicInvokeExpr;
import soot.jimple.EnterMonitorStmt;
import soot.jimple.InstanceInvokeExpr;
import soot.jimple.InterfaceInvokeExpr;
import soot.jimple.InvokeExpr;
import soot.jimple.MethodHandle;
import soot.jimple.NewExpr;
import soot.jimple.StaticFieldRef;
import soot.jimple.Stmt;
import soot.jimple.VirtualInvokeExpr;
import soot.options.Options;
import soot.toolkits.scalar.LocalSplitter;
import soot.util.backend.ASMBackendUtils;

/**
 * Gets the facts about each method from its Jimple. Soot's state is global, so make one at a time.
 */
public final class FactExtractor implements AutoCloseable {
  private final Path jar = Files.createTempFile("java.base", ".jar");
  private final Map<Member, List<Fact>> known = new HashMap<>();

  /** Sets Soot up on a copy of these classes. */
  public FactExtractor(JavaBase base) throws IOException {
    base.writeJar(jar);
    G.reset();
    Options options = Options.v();
    options.set_soot_classpath(jar.toString());
    options.set_src_prec(Options.src_prec_only_class);
    options.set_output_format(Options.output_format_none);
    options.set_allow_phantom_refs(true);
    options.set_ignore_resolution_errors(true);
    // A lambda is charged to whoever makes it, so it must stay an invokedynamic.
    options.setPhaseOption("jb", "model-lambdametafactory:false");
    options.setPhaseOption("jb.lp", "enabled:false");
    options.setPhaseOption("jb.ulp", "enabled:false");
    Scene.v().loadBasicClasses();
  }

  /** The facts about a method that has code, in the order of that code. */
  public List<Fact> of(Member method) {
    return known.computeIfAbsent(method, FactExtractor::extract);
  }

  private static List<Fact> extract(Member member) {
    SootMethod method =
        Scene.v()
            .forceResolve(member.owner().replace('/', '.'), SootClass.BODIES)
            .getMethods()
            .stream()
            .filter(
                each ->
                    each.getName().equals(member.name()) && member(each.makeRef()).equals(member))
            .findFirst()
            .orElseThrow();
    Body body = method.retrieveActiveBody();
    LocalSplitter.v().transform(body); // So that what is true of a local is true of one value.
    Set<Fact> facts = new LinkedHashSet<>();
    if (method.isSynchronized()) {
      facts.add(new Fact(method.isStatic() ? Kind.LOCK_OTHER : Kind.LOCK_THIS, member));
    }
    for (Unit unit : body.getUnits()) {
      Stmt statement = (Stmt) unit;
      if (statement.containsInvokeExpr()) {
        addCall(statement.getInvokeExpr(), facts);
      } else if (statement instanceof EnterMonitorStmt lock) {
        facts.add(
            new Fact(
                LocalUses.isThis(body, lock.getOp()) ? Kind.LOCK_THIS : Kind.LOCK_OTHER, member));
      } else if (statement instanceof AssignStmt assignment) {
        addAssignment(body, assignment, facts);
      }
    }
    return List.copyOf(facts);
  }

  private static void addAssignment(Body body, AssignStmt assignment, Set<Fact> facts) {
    if (assignment.getLeftOp() instanceof StaticFieldRef field) {
      facts.add(new Fact(Kind.WRITE, member(field.getFieldRef())));
    } else if (assignment.getRightOp() instanceof StaticFieldRef field) {
      boolean table =
          field.getType() instanceof ArrayType
              && LocalUses.isOnlyLookedUp(body, assignment.getLeftOp());
      facts.add(new Fact(table ? Kind.READ_TABLE : Kind.READ, member(field.getFieldRef())));
    } else if (assignment.getRightOp() instanceof NewExpr allocation) {
      facts.add(new Fact(Kind.ALLOCATE, Fact.type(name(allocation.getBaseType().getSootClass()))));
    }
  }

  private static void addCall(InvokeExpr call, Set<Fact> facts) {
    if (call instanceof DynamicInvokeExpr dynamic) {
      addDynamic(dynamic, facts);
    } else if (!(call instanceof InstanceInvokeExpr on
        && on.getBase().getType() instanceof ArrayType)) {
      // An array's clone is the JVM's own, though Soot makes it look like a call to any class's.
      boolean virtual = call instanceof VirtualInvokeExpr || call instanceof InterfaceInvokeExpr;
      facts.add(new Fact(virtual ? Kind.VIRTUAL_CALL : Kind.CALL, member(call.getMethodRef())));
    }
  }

  private static void addDynamic(DynamicInvokeExpr site, Set<Fact> facts) {
    Member bootstrap = member(site.getBootstrapMethodRef());
    switch (bootstrap.owner()) {
      case "java/lang/invoke/LambdaMetafactory" -> {
        MethodHandle handle = (MethodHandle) site.getBootstrapArg(1);
        Member target = member(handle.getMethodRef());
        boolean virtual =
            handle.getKind() == MethodHandle.Kind.REF_INVOKE_VIRTUAL.getValue()
                || handle.getKind() == MethodHandle.Kind.REF_INVOKE_INTERFACE.getValue();
        facts.add(new Fact(Kind.LAMBDA, target));
        facts.add(new Fact(virtual ? Kind.VIRTUAL_CALL : Kind.CALL, target));
        facts.add(
            new Fact(Kind.ALLOCATE, Fact.type(name(((RefType) site.getType()).getSootClass()))));
        if (target.name().equals("<init>")) {
          facts.add(new Fact(Kind.ALLOCATE, Fact.type(target.owner())));
        }
      }
      // These call only Object's methods, on what they are given.
      case "java/lang/invoke/StringConcatFactory",
          "java/lang/runtime/ObjectMethods",
          "java/lang/runtime/SwitchBootstraps" -> {}
      default -> facts.add(new Fact(Kind.UNKNOWN, bootstrap));
    }
  }

  private static Member member(SootMethodRef method) {
    return new Member(
        name(method.getDeclaringClass()), method.getName(), ASMBackendUtils.toTypeDesc(method));
  }

  private static Member member(SootFieldRef field) {
    return new Member(
        name(field.declaringClass()), field.name(), ASMBackendUtils.toTypeDesc(field.type()));
  }

  private static String name(SootClass type) {
    return type.getName().replace('.', '/');
  }

  @Override
  public void close() throws IOException {
    G.reset();
    Files.delete(jar);
  }
}
