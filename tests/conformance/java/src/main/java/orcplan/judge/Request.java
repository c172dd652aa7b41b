package orcplan.judge;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;

/** A JSON object read leniently: a field that is absent or null is empty, or has its fallback. */
final class Request {
  final JsonObject json;

  /** What the compiler pushes down to the scan, if the request has been through it. */
  ExprNodeGenericFuncDesc filter;

  Request(JsonObject json) {
    this.json = json;
  }

  boolean has(String name) {
    return json.has(name) && !json.get(name).isJsonNull();
  }

  String text(String name) {
    if (!has(name)) {
      throw new IllegalArgumentException("the request has no " + name);
    }
    return json.get(name).getAsString();
  }

  String text(String name, String fallback) {
    return has(name) ? text(name) : fallback;
  }

  int integer(String name, int fallback) {
    return has(name) ? json.get(name).getAsInt() : fallback;
  }

  List<String> texts(String name) {
    List<String> texts = new ArrayList<>();
    if (has(name)) {
      json.getAsJsonArray(name).forEach(item -> texts.add(item.getAsString()));
    }
    return texts;
  }

  List<Request> objects(String name) {
    List<Request> objects = new ArrayList<>();
    if (has(name)) {
      json.getAsJsonArray(name).forEach(item -> objects.add(new Request(item.getAsJsonObject())));
    }
    return objects;
  }

  Map<String, String> map(String name) {
    Map<String, String> map = new LinkedHashMap<>();
    if (has(name)) {
      for (Map.Entry<String, JsonElement> entry : json.getAsJsonObject(name).entrySet()) {
        map.put(entry.getKey(), entry.getValue().getAsString());
      }
    }
    return map;
  }
}
