package orcplan.judge;

import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.mapred.InputFormat;
import org.apache.hadoop.mapred.InputSplit;
import org.apache.hadoop.mapred.JobConf;

/** One table scan as Hive 0.13's compiler leaves it, and the calls by which ExecDriver gets its splits. */
final class Job implements AutoCloseable {
  private static final String ALIAS = "t";
  private static final File SCRATCH = new File(System.getProperty("java.io.tmpdir"), "scratch");

  /** Reading Hadoop's default files takes longer than most plans, so it is done once. */
  private static JobConf defaults;

  private final JobConf conf;
  private final MapWork work = new MapWork();

  Job(Request request) throws Exception {
    conf = new JobConf(defaults());
    request.map("settings").forEach(conf::set);
    StructTypeInfo row =
        (StructTypeInfo) TypeInfoUtils.getTypeInfoFromTypeString(request.text("schema"));
    work.getAliasToWork().put(ALIAS, scanOf(row, request));
    work.setMapperCannotSpanPartns(
        HiveConf.getBoolVar(conf, ConfVars.HIVE_MAPPER_CANNOT_SPAN_MULTIPLE_PARTITIONS));
    work.setHadoopSupportsSplittable(
        HiveConf.getBoolVar(conf, ConfVars.HIVE_COMBINE_INPUT_FORMAT_SUPPORTS_SPLITTABLE));
    TableDesc table =
        new TableDesc(
            inputFormat(request), HiveIgnoreKeyTextOutputFormat.class, properties(row, request));
    work.getAliasToPartnInfo().put(ALIAS, new PartitionDesc(table, null));
    if (!request.has("partitions")) {
      addPartition(table, request);
    }
    for (Request partition : request.objects("partitions")) {
      addPartition(table, partition);
    }
  }

  private static JobConf defaults() {
    if (defaults == null) {
      defaults = new JobConf(new HiveConf(Job.class));
      PlacedFileSystem.register(defaults, "placed");
      defaults.set("hive.exec.scratchdir", "placed://" + SCRATCH);
      defaults.set("hive.exec.local.scratchdir", SCRATCH.toString());
      // Hive would keep tails for the life of the JVM.
      defaults.setInt("hive.orc.cache.stripe.details.size", 0);
      // Its threads add to the list of splits without always locking it.
      defaults.setInt("hive.orc.compute.splits.num.threads", 1);
    }
    return defaults;
  }

  private static TableScanOperator scanOf(StructTypeInfo row, Request request) {
    List<Integer> ids = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (String name : row.getAllStructFieldNames()) {
      if (!request.has("columns") || request.texts("columns").contains(name)) {
        ids.add(row.getAllStructFieldNames().indexOf(name));
        names.add(name);
      }
    }
    TableScanOperator scan = new TableScanOperator();
    scan.setConf(new TableScanDesc(ALIAS));
    scan.getConf().setFilterExpr(request.filter);
    scan.setNeededColumnIDs(ids);
    scan.setNeededColumns(names);
    return scan;
  }

  private static Properties properties(StructTypeInfo row, Request request) {
    List<String> types = new ArrayList<>();
    for (TypeInfo type : row.getAllStructFieldTypeInfos()) {
      types.add(type.getTypeName());
    }
    Properties properties = new Properties();
    properties.setProperty("name", "default." + ALIAS);
    properties.setProperty("columns", String.join(",", row.getAllStructFieldNames()));
    properties.setProperty("columns.types", String.join(":", types));
    properties.setProperty("serialization.lib", request.text("serde"));
    properties.setProperty("bucket_count", String.valueOf(request.integer("buckets", -1)));
    properties.putAll(request.map("properties"));
    return properties;
  }

  private Class<? extends InputFormat> inputFormat(Request request) throws ClassNotFoundException {
    return conf.getClassByName(request.text("input_format")).asSubclass(InputFormat.class);
  }

  private void addPartition(TableDesc table, Request request) throws Exception {
    PartitionDesc partition = new PartitionDesc(table, new LinkedHashMap<>(request.map("values")));
    Properties properties = new Properties();
    properties.putAll(table.getProperties());
    if (request.has("input_format")) {
      partition.setInputFileFormatClass(inputFormat(request));
      properties.setProperty("serialization.lib", request.text("serde"));
    }
    partition.setProperties(properties);
    String location = new Path(request.text("location")).toString();
    work.getPathToAliases().put(location, new ArrayList<>(Collections.singleton(ALIAS)));
    work.getPathToPartitionInfo().put(location, partition);
  }

  /** Returns one split a mapper, in the input format's order. */
  InputSplit[] tasks() throws Exception {
    Path scratch = new Path("placed://" + SCRATCH);
    conf.set("mapred.input.format.class", conf.get("hive.input.format"));
    Utilities.setInputPaths(conf, Utilities.getInputPaths(conf, work, scratch, new Context(conf)));
    Utilities.setMapWork(conf, work, scratch, false);
    return conf.getInputFormat().getSplits(conf, conf.getNumMapTasks());
  }

  @Override
  public void close() {
    Utilities.clearWorkMap();
    FileUtil.fullyDelete(SCRATCH);
  }
}
