package orcplan.judge;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.BlockLocation;

/** Where blocks live, from the files that a request names as "blocks", "hosts" and "topology". */
final class Placement {
  private static final String DEFAULT_RACK = "/default-rack";
  private static final Pattern FILE = Pattern.compile("(/.*) \\d+ bytes, .*block\\(s\\).*");
  private static final Pattern BLOCK = Pattern.compile("\\d+\\. \\S+ len=(\\d+) [^\\[]*(.*)");
  private static final Pattern REPLICA = Pattern.compile("(?:(/[^,]*)/)?([\\d.]+):(\\d+)");

  /** Hadoop makes file systems and rack mappings by class name, so they find the placement here. */
  static volatile Placement current = new Placement();

  private final Map<String, List<BlockLocation>> blocksByPath = new HashMap<>();
  private final Map<String, String> nameByAddress = new HashMap<>();
  private final Map<String, String> rackByHost = new HashMap<>();

  static void load(Request request) throws IOException {
    Placement placement = new Placement();
    readPairs(lines(request, "hosts"), placement.nameByAddress);
    readPairs(lines(request, "topology"), placement.rackByHost);
    placement.readReport(lines(request, "blocks"));
    current = placement;
  }

  /** Null for a file that the report leaves out. */
  List<BlockLocation> blocks(String path) {
    return blocksByPath.get(path);
  }

  String rack(String host) {
    return rackByHost.getOrDefault(host, DEFAULT_RACK);
  }

  void setRack(String host, String rack) {
    rackByHost.put(host, rack);
  }

  private static List<String> lines(Request request, String field) throws IOException {
    return request.has(field)
        ? Files.readAllLines(Paths.get(request.text(field)))
        : Collections.emptyList();
  }

  private static void readPairs(List<String> lines, Map<String, String> pairs) {
    for (String line : lines) {
      String[] words = line.trim().split("\\s+");
      if (words.length >= 2) {
        pairs.put(words[0], words[1]);
      }
    }
  }

  private void readReport(List<String> lines) {
    List<BlockLocation> blocks = null;
    long offset = 0;
    for (String line : lines) {
      Matcher file = FILE.matcher(line);
      Matcher block = BLOCK.matcher(line);
      if (file.matches()) {
        blocks = new ArrayList<>();
        blocksByPath.put(file.group(1), blocks);
        offset = 0;
      } else if (block.matches()) {
        long length = Long.parseLong(block.group(1));
        blocks.add(locate(block.group(2), offset, length));
        offset += length;
      }
    }
  }

  private BlockLocation locate(String replicas, long offset, long length) {
    List<String> names = new ArrayList<>();
    List<String> hosts = new ArrayList<>();
    List<String> topologyPaths = new ArrayList<>();
    for (Matcher replica = REPLICA.matcher(replicas); replica.find(); ) {
      String name = replica.group(2) + ":" + replica.group(3);
      String host = nameByAddress.getOrDefault(replica.group(2), replica.group(2));
      if (replica.group(1) != null) {
        // Hadoop's own mappings turn a name into its address first, so both are in one rack.
        rackByHost.putIfAbsent(host, replica.group(1));
        rackByHost.putIfAbsent(replica.group(2), replica.group(1));
      }
      names.add(name);
      hosts.add(host);
      topologyPaths.add(rack(host) + "/" + name);
    }
    String[] type = {};
    return new BlockLocation(
        names.toArray(type), hosts.toArray(type), topologyPaths.toArray(type), offset, length);
  }
}
