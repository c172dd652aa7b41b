package orcplan.judge;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.io.orc.OrcFile;
import org.apache.hadoop.hive.ql.io.orc.Writer;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Writes the file "path" with Hive's own writer. "stripes" holds rows, whose values are text or null. */
final class WriteOrc implements Action {
  private static final Configuration CONF = new Configuration();

  @Override
  public JsonObject answer(Request request) throws Exception {
    StructObjectInspector inspector =
        (StructObjectInspector)
            TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(
                TypeInfoUtils.getTypeInfoFromTypeString(request.text("schema")));
    ObjectInspector text = PrimitiveObjectInspectorFactory.javaStringObjectInspector;
    List<Converter> converters = new ArrayList<>();
    for (StructField field : inspector.getAllStructFieldRefs()) {
      converters.add(ObjectInspectorConverters.getConverter(text, field.getFieldObjectInspector()));
    }
    Writer writer =
        OrcFile.createWriter(
            new Path(request.text("path")),
            OrcFile.writerOptions(CONF)
                .fileSystem(FileSystem.getLocal(CONF).getRaw())
                .inspector(inspector)
                .bufferSize(4096)
                .rowIndexStride(request.integer("stride", 10000)));
    int stripesLeft = request.json.getAsJsonArray("stripes").size();
    for (JsonElement stripe : request.json.getAsJsonArray("stripes")) {
      for (JsonElement row : stripe.getAsJsonArray()) {
        List<Object> values = new ArrayList<>();
        for (JsonElement value : row.getAsJsonArray()) {
          values.add(
              value.isJsonNull() ? null : converters.get(values.size()).convert(value.getAsString()));
        }
        writer.addRow(values);
      }
      if (--stripesLeft > 0) {
        writer.writeIntermediateFooter(); // the only public way to end a stripe
      }
    }
    writer.close();
    return new JsonObject();
  }
}
