/**
 * Checks of the Helm chart, the image, the Compose file, the alerts and the dashboard, with the
 * real programs that read them. {@code .ci/install-deployment-tools} installs those.
 */
package io.refcache.deploy;
