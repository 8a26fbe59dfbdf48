package io.defcon.cli.setup;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.cli.file.DeploymentSpec;
import io.defcon.host.Defcon;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Turns a deployment's names into one runtime's tags, labels and specs. */
public final class DeclaredTags {
  public final Map<String, Tag> byName = new LinkedHashMap<>();

  DeclaredTags(Defcon defcon, List<String> names, Map<String, UUID> identities) {
    names.forEach(
        name -> byName.put(name, defcon.createTag(name, requireNonNull(identities.get(name)))));
  }

  public Tag[] all(Set<String> names) {
    return names.stream().map(this::tag).toArray(Tag[]::new);
  }

  public Label label(DeploymentSpec.Names names) {
    return Label.secret(all(names.secrecy())).plusIntegrity(all(names.integrity()));
  }

  public UnitSpec spec(DeploymentSpec.UnitEntry unit, Class<? extends Unit> type) {
    UnitSpec spec =
        spec(unit.powers(), UnitSpec.of(type)).limits(unit.limits()).onFailure(unit.onFailure());
    spec = unit.worker() == null ? spec : spec.worker(unit.worker());
    return unit.essential() ? spec.essential() : spec;
  }

  public UnitSpec spec(DeploymentSpec.Powers unit, UnitSpec bare) {
    UnitSpec spec =
        bare.input(label(unit.input()))
            .output(label(unit.output()))
            .declassify(all(unit.declassify()));
    for (Map.Entry<String, Set<Privilege>> grant : unit.grants().entrySet()) {
      spec = spec.grant(tag(grant.getKey()), grant.getValue().toArray(Privilege[]::new));
    }
    for (Map.Entry<String, Object> setting : unit.config().entrySet()) {
      spec = spec.config(setting.getKey(), value(setting.getValue()));
    }
    return spec;
  }

  private Object value(Object written) {
    if (written instanceof List<?> list) {
      return list.stream().map(this::value).toList();
    } else if (written instanceof Map<?, ?> map) {
      Map<Object, Object> resolved = new LinkedHashMap<>();
      map.forEach((key, value) -> resolved.put(key, value(value)));
      return resolved;
    }
    return written instanceof DeploymentSpec.TagName named ? tag(named.name()) : written;
  }

  public Tag tag(String name) {
    return requireNonNull(byName.get(name));
  }
}
