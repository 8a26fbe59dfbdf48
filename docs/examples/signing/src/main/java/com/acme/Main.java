package com.acme;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.FreezableBytes;
import io.defcon.GateException;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;

/** Keeps a signing key behind a gate. The argument is the unit's jar. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException, GeneralSecurityException {
    KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
    try (UnitJar jar = Sandbox.create().load(Path.of(args[0]));
        Defcon defcon = Defcon.builder().build()) {
      Tag member = defcon.createTag("member");
      defcon.openStatelessGate(
          "sign",
          Label.endorsed(member),
          Label.PUBLIC,
          (caller, request) -> {
            // With the caller's name in it, one party's signature is no use to another.
            if (request instanceof String order
                && order.matches("(BUY|SELL) \\d{1,4} [A-Z]{1,5}")) {
              Signature signer = Signature.getInstance("Ed25519");
              signer.initSign(keys.getPrivate());
              signer.update((caller.deployment() + ": " + order).getBytes(UTF_8));
              return signer.sign();
            }
            throw new GateException("Only orders of up to 9,999 shares are signed.");
          });

      Label acme = Label.secret(defcon.createTag("acme"));
      defcon.openPort("venue", acme).subscribe(Filter.any(), event -> print(event, keys));
      UnitSpec orders = UnitSpec.of(jar.unitClass("com.acme.unit.Orders")).input(acme);
      defcon.deploy("acme", orders.output(Label.endorsed(member)));
      defcon.deploy("outsider", orders);
    }
  }

  private static void print(Event event, KeyPair keys) throws GeneralSecurityException {
    if (event.has("refused")) {
      System.out.println("Refused: " + event.getString("refused"));
      return;
    }
    Signature verifier = Signature.getInstance("Ed25519");
    verifier.initVerify(keys.getPublic());
    verifier.update(("acme: " + event.getString("order")).getBytes(UTF_8));
    boolean valid = verifier.verify(event.get("signature", FreezableBytes.class).toByteArray());
    System.out.println(event.getString("order") + (valid ? " is signed" : " is forged"));
  }
}
