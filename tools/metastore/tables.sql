-- Tables and partitions for `orcplan scan --tables`, from the database behind a Hive metastore.
-- For PostgreSQL as it stands; MySQL and MariaDB need sql_mode=ANSI_QUOTES. docs/reference/warehouse.md has the commands.
SELECT d."NAME" AS db_name, t."TBL_NAME" AS tbl_name, place.part_name,
       s."LOCATION" AS location, s."INPUT_FORMAT" AS input_format, s."NUM_BUCKETS" AS num_buckets,
       COALESCE(k.partition_keys, 0) AS partition_keys,
       COALESCE(p.transactional, 'false') AS transactional, p.transactional_properties,
       COALESCE(p.header_lines, serde.header_lines) AS header_lines,
       COALESCE(p.footer_lines, serde.footer_lines) AS footer_lines,
       t."TBL_TYPE" AS tbl_type, p.external_purge, t."TBL_ID" AS tbl_id
FROM (SELECT "TBL_ID", "SD_ID", '' AS part_name FROM "TBLS"
      UNION ALL
      SELECT "TBL_ID", "SD_ID", "PART_NAME" FROM "PARTITIONS") place
JOIN "TBLS" t ON t."TBL_ID" = place."TBL_ID"
JOIN "DBS" d ON d."DB_ID" = t."DB_ID"
JOIN "SDS" s ON s."SD_ID" = place."SD_ID"
LEFT JOIN (SELECT "TBL_ID", COUNT(*) AS partition_keys FROM "PARTITION_KEYS" GROUP BY "TBL_ID") k
       ON k."TBL_ID" = t."TBL_ID"
LEFT JOIN (SELECT "TBL_ID",
                  MAX(CASE "PARAM_KEY" WHEN 'storage_handler' THEN "PARAM_VALUE" END) AS storage_handler,
                  MAX(CASE "PARAM_KEY" WHEN 'transactional' THEN "PARAM_VALUE" END) AS transactional,
                  MAX(CASE "PARAM_KEY" WHEN 'transactional_properties' THEN "PARAM_VALUE" END)
                      AS transactional_properties,
                  MAX(CASE "PARAM_KEY" WHEN 'external.table.purge' THEN "PARAM_VALUE" END) AS external_purge,
                  MAX(CASE "PARAM_KEY" WHEN 'skip.header.line.count' THEN "PARAM_VALUE" END) AS header_lines,
                  MAX(CASE "PARAM_KEY" WHEN 'skip.footer.line.count' THEN "PARAM_VALUE" END) AS footer_lines
           FROM "TABLE_PARAMS" GROUP BY "TBL_ID") p
       ON p."TBL_ID" = t."TBL_ID"
LEFT JOIN (SELECT own."SD_ID",
                  MAX(CASE "PARAM_KEY" WHEN 'skip.header.line.count' THEN "PARAM_VALUE" END) AS header_lines,
                  MAX(CASE "PARAM_KEY" WHEN 'skip.footer.line.count' THEN "PARAM_VALUE" END) AS footer_lines
           FROM "SERDE_PARAMS" params JOIN "SDS" own ON own."SERDE_ID" = params."SERDE_ID"
           WHERE "PARAM_KEY" LIKE 'skip.%' GROUP BY own."SD_ID") serde
       ON serde."SD_ID" = t."SD_ID"
WHERE t."TBL_TYPE" <> 'VIRTUAL_VIEW'
  AND p.storage_handler IS NULL; -- HBase, Kafka, JDBC and Iceberg tables are not read as plain files
