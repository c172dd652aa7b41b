package orcplan.judge;

import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;

/** The calls by which ExecDriver and Hadoop's job client get a scan's splits. */
final class MapReduceJob {
  private MapReduceJob() {}

  /** Returns one split a mapper, in the input format's order. */
  static List<InputSplit> tasks(Scan scan) throws Exception {
    JobConf job = scan.conf;
    Path scratch = scan.context.getMRTmpPath();
    Utilities.setInputAttributes(job, scan.work);
    job.set("mapred.input.format.class", job.get("hive.input.format"));
    Utilities.setInputPaths(
        job, Utilities.getInputPaths(job, scan.work, scratch, scan.context, false));
    Utilities.setMapWork(job, scan.work, scratch, false);
    return Arrays.asList(job.getInputFormat().getSplits(job, job.getNumMapTasks()));
  }
}
