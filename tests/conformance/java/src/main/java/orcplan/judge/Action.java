package orcplan.judge;

import com.google.gson.JsonObject;

/** Answers one kind of request. A request's "action" is the name of a class in this package. */
interface Action {
  JsonObject answer(Request request) throws Exception;
}
