package com.acme.unit;

import io.defcon.FreezableBytes;
import io.defcon.GateException;
import io.defcon.PrivilegeException;
import io.defcon.Unit;
import io.defcon.UnitContext;
import java.util.List;

/** Has its orders signed, with a key that it never sees. */
public class Orders implements Unit {
  @Override
  public void start(UnitContext context) {
    for (String order : List.of("BUY 100 BAC", "BUY 1000000 BAC")) {
      try {
        FreezableBytes signature = context.call("sign", order, FreezableBytes.class);
        context.publish(
            context.createEvent().addPart("order", order).addPart("signature", signature));
      } catch (GateException | PrivilegeException refusal) {
        context.publish(context.createEvent().addPart("refused", refusal.getMessage()));
      }
    }
  }
}
