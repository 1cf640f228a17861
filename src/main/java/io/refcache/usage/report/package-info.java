/** Rankings and reports, read from the stored counts. */
package io.refcache.usage.report;
