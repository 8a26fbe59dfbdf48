package io.defcon.analysis.jdk;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import soot.Body;
import soot.Local;
import soot.Unit;
import soot.Value;
import soot.jimple.ArrayRef;
import soot.jimple.AssignStmt;
import soot.jimple.DefinitionStmt;
import soot.jimple.IfStmt;
import soot.jimple.InstanceInvokeExpr;
import soot.jimple.InvokeExpr;
import soot.jimple.LengthExpr;
import soot.jimple.Stmt;
import soot.jimple.ThisRef;

/** What one method does with the value in a local. Where that is unclear, the answer is no. */
final class LocalUses {
  private LocalUses() {}

  /** Whether a value can only be the method's receiver. */
  static boolean isThis(Body body, Value value) {
    List<Value> sources =
        body.getUnits().stream()
            .filter(
                unit ->
                    unit instanceof DefinitionStmt definition
                        && definition.getLeftOp().equals(value))
            .map(unit -> ((DefinitionStmt) unit).getRightOp())
            .toList();
    return sources.size() == 1
        && (sources.get(0) instanceof ThisRef
            || (sources.get(0) instanceof Local && isThis(body, sources.get(0))));
  }

  /** Whether an array is only indexed for reading, measured, compared or copied from. */
  static boolean isOnlyLookedUp(Body body, Value array) {
    Set<Value> aliases = new HashSet<>(Set.of(array));
    int known = 0;
    while (aliases.size() > known) {
      known = aliases.size();
      for (Unit unit : body.getUnits()) {
        if (unit instanceof AssignStmt copy
            && aliases.contains(copy.getRightOp())
            && copy.getLeftOp() instanceof Local) {
          aliases.add(copy.getLeftOp());
        } else if (unit.getUseBoxes().stream().anyMatch(box -> aliases.contains(box.getValue()))
            && !onlyReads((Stmt) unit, aliases)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean onlyReads(Stmt statement, Set<Value> arrays) {
    if (statement.containsInvokeExpr()) {
      InvokeExpr call = statement.getInvokeExpr();
      String method =
          call.getMethodRef().getDeclaringClass().getName() + "." + call.getMethodRef().getName();
      return (call instanceof InstanceInvokeExpr
              && method.endsWith(".clone")
              && call.getArgCount() == 0)
          || (method.equals("java.lang.System.arraycopy") && !arrays.contains(call.getArg(2)));
    }
    return statement instanceof IfStmt
        || (statement instanceof AssignStmt read
            && (read.getRightOp() instanceof ArrayRef || read.getRightOp() instanceof LengthExpr));
  }
}
