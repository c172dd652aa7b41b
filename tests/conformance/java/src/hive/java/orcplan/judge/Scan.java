package orcplan.judge;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.RowSchema;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.tez.DagUtils;
import org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.mapred.JobConf;

/** What Hive's compiler hands an engine for one table scan: a configuration and a MapWork. */
final class Scan implements AutoCloseable {
  static final String ALIAS = "t";

  private static final File SCRATCH = new File(System.getProperty("java.io.tmpdir"), "scratch");

  /** Reading Hadoop's default files takes longer than most plans, so it is done once. */
  private static JobConf defaults;

  final String engine;
  final JobConf conf;
  final Context context;
  final Table table;
  final TableScanOperator operator = new TableScanOperator(new CompilationOpContext());
  final MapWork work = new MapWork("Map 1");

  Scan(Request request) throws Exception {
    engine = request.text("engine", "tez");
    conf = new JobConf(defaults());
    conf.set("hive.execution.engine", engine);
    request.map("settings").forEach(conf::set);
    if (engine.equals("tez")) {
      // As TezCompiler does for every query.
      conf.setBoolean("mapred.input.dir.recursive", true);
    }
    context = new Context(conf);
    table = table(request);
    project(request.has("columns") ? request.texts("columns") : null);
    operator.getConf().setFilterExpr(request.filter);
    addPartitions(request);
    work.setMapperCannotSpanPartns(
        conf.getBoolean("hive.mapper.cannot.span.multiple.partitions", false));
    for (String name : request.texts("customizers")) {
      Judge.create(Customizer.class, name).customize(this, request);
    }
    work.deriveLlap(conf, false);
  }

  private static JobConf defaults() throws IOException {
    if (defaults == null) {
      HdfsConfiguration.init();
      defaults = DagUtils.getInstance().createConfiguration(new HiveConf());
      PlacedFileSystem.register(defaults, "placed");
      defaults.set("net.topology.node.switch.mapping.impl", StaticRacks.class.getName());
      // One thread makes directories complete in the order given, which settles HYBRID's race.
      defaults.setInt("hive.orc.compute.splits.num.threads", 1);
      defaults.setInt("hive.compute.splits.num.threads", 1);
      defaults.set("_hive.hdfs.session.path", "placed://" + SCRATCH);
      defaults.set("_hive.local.session.path", SCRATCH.toString());
      defaults.set("hive.query.id", "judge");
      // Splits sent as objects keep their weights and hosts.
      defaults.setBoolean("mapreduce.tez.input.initializer.serialize.event.payload", false);
    }
    return defaults;
  }

  private static Table table(Request request) throws Exception {
    Table table = new Table("default", ALIAS);
    table.setFields(fields(request.text("schema")));
    table.setPartCols(fields(request.text("partition_schema", "struct<>")));
    table.setDataLocation(new Path(request.text("location")));
    table.setInputFormatClass(request.text("input_format"));
    table.setOutputFormatClass(HiveIgnoreKeyTextOutputFormat.class);
    table.setSerializationLib(request.text("serde"));
    table.setNumBuckets(request.integer("buckets", -1));
    request.map("properties").forEach(table::setProperty);
    return table;
  }

  private static List<FieldSchema> fields(String schema) {
    List<FieldSchema> fields = new ArrayList<>();
    if (!schema.equals("struct<>")) {
      StructTypeInfo struct = (StructTypeInfo) TypeInfoUtils.getTypeInfoFromTypeString(schema);
      for (String name : struct.getAllStructFieldNames()) {
        fields.add(new FieldSchema(name, struct.getStructFieldTypeInfo(name).getTypeName(), null));
      }
    }
    return fields;
  }

  /** Null reads every column. */
  private void project(List<String> wanted) {
    ArrayList<ColumnInfo> signature = new ArrayList<>();
    List<Integer> ids = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (FieldSchema field : table.getSd().getCols()) {
      if (wanted == null || wanted.contains(field.getName())) {
        ids.add(signature.size());
        names.add(field.getName());
      }
      signature.add(column(field, false));
    }
    table.getPartCols().forEach(field -> signature.add(column(field, true)));
    operator.setConf(new TableScanDesc(ALIAS, table));
    operator.setSchema(new RowSchema(signature));
    operator.setNeededColumnIDs(ids);
    operator.setNeededColumns(names);
    Utilities.addSchemaEvolutionToTableScanOperator(table, operator);
    work.getAliasToWork().put(ALIAS, operator);
  }

  private static ColumnInfo column(FieldSchema field, boolean isPartition) {
    return new ColumnInfo(
        field.getName(),
        TypeInfoUtils.getTypeInfoFromTypeString(field.getType()),
        ALIAS,
        isPartition);
  }

  private void addPartitions(Request request) throws Exception {
    TableDesc description =
        new TableDesc(
            table.getInputFormatClass(), table.getOutputFormatClass(), table.getMetadata());
    work.getAliasToPartnInfo().put(ALIAS, new PartitionDesc(description, null));
    if (!request.has("partitions")) {
      addPartition(description, request);
    }
    for (Request partition : request.objects("partitions")) {
      addPartition(description, partition);
    }
  }

  private void addPartition(TableDesc table, Request request) throws Exception {
    PartitionDesc partition = new PartitionDesc(table, new LinkedHashMap<>(request.map("values")));
    Properties properties = new Properties();
    properties.putAll(table.getProperties());
    if (request.has("input_format")) {
      partition.setInputFileFormatClass(
          conf.getClassByName(request.text("input_format"))
              .asSubclass(org.apache.hadoop.mapred.InputFormat.class));
      properties.setProperty("serialization.lib", request.text("serde"));
    }
    partition.setProperties(properties);
    Path location = new Path(request.text("location"));
    work.addPathToAlias(location, ALIAS);
    work.addPathToPartitionInfo(location, partition);
  }

  @Override
  public void close() {
    Utilities.clearWorkMap(conf);
    FileUtil.fullyDelete(SCRATCH);
  }
}
