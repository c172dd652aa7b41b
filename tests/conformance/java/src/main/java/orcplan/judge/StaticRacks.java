package orcplan.judge;

import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.net.CachedDNSToSwitchMapping;

/**
 * The current placement's racks. YARN wraps any other kind of mapping in a cache that looks every
 * host up in DNS and outlives the request.
 */
public final class StaticRacks extends CachedDNSToSwitchMapping {
  public StaticRacks() {
    super(null);
  }

  @Override
  public List<String> resolve(List<String> hosts) {
    return hosts.stream().map(Placement.current::rack).collect(Collectors.toList());
  }
}
