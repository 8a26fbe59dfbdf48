package io.defcon.gateway.internal.auth;

import io.defcon.gateway.internal.policy.PolicyRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the host has said of one client, but for how it proves who it is.
 *
 * @param rights those of all its groups and their audiences
 */
public record ClientSettings(
    String name,
    List<String> groups,
    GroupRights rights,
    List<PolicyRule> policies,
    @Nullable String defaultAudience) {}
