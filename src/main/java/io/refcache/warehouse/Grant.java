package io.refcache.warehouse;

import java.util.List;

/**
 * What one caller may do with the files of one table. Nobody may delete them, since other branches
 * use them too.
 */
public record Grant(String principal, List<Location> directories, boolean writes) {}
