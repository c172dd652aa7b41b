package orcplan.judge;

/**
 * Changes a scan before it is planned, as Hive's compiler would for a filter or a transaction. A
 * request's "customizers" are names of classes in this package.
 */
interface Customizer {
  void customize(Scan scan, Request request) throws Exception;
}
