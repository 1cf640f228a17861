/**
 * Combines two branches' changes to one Iceberg table. {@code TableMerger} loads the three states,
 * and {@code TableMerge} decides. It has {@code SchemaMerge} and {@code LayoutMerge} for the
 * metadata, and for the rows {@code FileChanges} and {@code Lineage}, which {@code FileRules}
 * judges and {@code MergeSnapshot} applies.
 */
package io.refcache.tables.merge;
