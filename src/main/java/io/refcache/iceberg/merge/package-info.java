/**
 * Applies the difference between two states of an Iceberg table to its current state, which is what
 * a merge, a transplant, a revert, a restore and a choice of sides all come to. The result is on
 * the target's lineage, so nothing of its past is lost and no counter falls.
 *
 * <p>{@code TableMerger} loads the three states, and {@code TableMerge} decides. It asks {@code
 * FastForward} whether the source's own metadata will do. If not, {@code SchemaMerge} and {@code
 * LayoutMerge} make the metadata. For the rows, each {@code Side} has its {@code FileChanges} and
 * its {@code Activity}; {@code RowRules} judges them, {@code FilePlan} numbers the files, and
 * {@code SnapshotWriter} makes them one snapshot.
 */
package io.refcache.iceberg.merge;
