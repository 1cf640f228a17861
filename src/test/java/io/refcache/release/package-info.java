/**
 * Runs the latest release beside the current code, and takes what it does as the expected result.
 * Additions and reworded messages pass. Nothing here calls the product's classes.
 */
package io.refcache.release;
