#include "tools/confinement.hpp"

#include <array>
#include <cerrno>
#include <cstddef>

#ifdef __linux__
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace appset::tools {

#ifdef __linux__
void forbid_sockets_in_this_thread() {
  // The programs are the user's own, so the filter need not fear another architecture's numbers.
  std::array<sock_filter, 4> instructions = {{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENETDOWN),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog filter{static_cast<unsigned short>(instructions.size()), instructions.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return;
  // Without this flag, older kernels slow a filtered program down to guard it from speculation.
  syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter);
}

void limit_memory(int process_id, std::size_t bytes) {
  const rlimit limit{bytes, bytes};
  prlimit(process_id, RLIMIT_DATA, &limit, nullptr);
}
#else
void forbid_sockets_in_this_thread() {}
void limit_memory(int /*process_id*/, std::size_t /*bytes*/) {}
#endif

}  // namespace appset::tools
