// We read local repositories with libgit2 and fetch with the user's own git. These are all the names through
// which the rest of libgit2.a reaches its network code, so defining them here keeps that code out of the link.
// With it go libssh2, GSSAPI (which has no archive), and parsing every system certificate at start-up.

#include <stdbool.h>

#include <git2.h>
#include <git2/sys/transport.h>

bool git_http__expect_continue;
bool git_smart__ofs_delta_enabled;

static int refuse(void) {
  git_error_set_str(GIT_ERROR_NET, "libgit2 is linked without its transports");
  return GIT_ERROR;
}

int git_mbedtls_stream_global_init(void) {
  return 0;
}

int git_transport_ssh_global_init(void) {
  return 0;
}

int git_mbedtls__set_cert_location(const char* file, const char* folder) {
  (void)file, (void)folder;
  return refuse();
}

int git_transport_new(git_transport** transport, git_remote* owner, const char* url) {
  (void)transport, (void)owner, (void)url;
  return refuse();
}
