package orcplan.judge;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.split.TezGroupedSplit;
import org.apache.hadoop.mapred.split.TezMapredSplitsGrouper;

/**
 * Runs Tez's grouper "repeats" times on the file "splits", which `orcplan-stage splits` printed.
 * Answers with each time, and with a hash of the groups' members.
 */
final class TimeGrouper implements Action {
  @Override
  public JsonObject answer(Request request) throws Exception {
    List<String> lines = Files.readAllLines(Paths.get(request.text("splits")));
    int desired = Integer.parseInt(lines.get(0));
    InputSplit[] splits = lines.stream().skip(1).map(TimeGrouper::parse).toArray(InputSplit[]::new);
    Configuration conf = new Configuration(false);
    conf.set("net.topology.node.switch.mapping.impl", StaticRacks.class.getName());

    JsonArray times = new JsonArray();
    InputSplit[] groups = {};
    for (int i = request.integer("repeats", 1); i > 0; i--) {
      long start = System.nanoTime();
      groups = new TezMapredSplitsGrouper().getGroupedSplits(conf, splits, desired, "format");
      times.add((System.nanoTime() - start) / 1e6);
    }
    JsonObject answer = new JsonObject();
    answer.add("ms", times);
    answer.addProperty("digest", Integer.toUnsignedLong(digest(splits, groups)));
    return answer;
  }

  private static final Path FILE = new Path("/file");

  private static InputSplit parse(String line) {
    String[] words = line.split(" ");
    String[] hosts = new String[words.length / 2];
    for (int i = 0; i < hosts.length; i++) {
      hosts[i] = words[1 + 2 * i].intern();
      Placement.current.setRack(hosts[i], words[2 + 2 * i]);
    }
    return new FileSplit(FILE, 0, Long.parseLong(words[0]), hosts);
  }

  private static int digest(InputSplit[] splits, InputSplit[] groups) {
    Map<InputSplit, Integer> indexes = new IdentityHashMap<>();
    for (InputSplit split : splits) {
      indexes.put(split, indexes.size());
    }
    int digest = 0;
    for (InputSplit group : groups) {
      List<InputSplit> members = ((TezGroupedSplit) group).getGroupedSplits();
      digest = 31 * digest + members.size();
      for (InputSplit member : members) {
        digest = 31 * digest + indexes.get(member);
      }
    }
    return digest;
  }
}
