/** Linux, reached through JNR with names as bytes. Neither interceptor sees these calls. */
@NullMarked
package dev.swaprace.internal.system.linux;

import org.jspecify.annotations.NullMarked;
