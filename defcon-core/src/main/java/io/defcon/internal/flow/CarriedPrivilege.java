package io.defcon.internal.flow;

import io.defcon.Privilege;
import io.defcon.Tag;
import org.jspecify.annotations.Nullable;

/** One privilege that a part carries, and the others that it does. */
record CarriedPrivilege(Tag tag, Privilege privilege, @Nullable CarriedPrivilege next) {}
