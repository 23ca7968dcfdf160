#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "diff/change.hpp"
#include "diff/fate.hpp"
#include "document/value.hpp"
#include "model/object.hpp"
#include "rules/engine/finding.hpp"

// What `diff` prints, in any format. Credentials and Secrets' values are masked throughout. Sentences are one
// printable line each; names, keys and documents are users' text as it is.
namespace appset::diff {

struct ShownField {
  std::string path;
  document::Value before;  ///< Null if it is absent.
  document::Value after;
  bool is_redacted = false;
  /// For people, and printable: `path: 1 -> 2`, or `path:` and then lines that start with `  - ` or `  + `.
  std::vector<std::string> lines{};
};

/// One object on both sides.
struct ShownObject {
  /// Null if it is absent, or known only by name. Keys are sorted, and what is not compared is the same on
  /// both sides, so that their YAML can be compared line by line. A mask differs if its value does.
  document::Value before{};
  document::Value after{};
  std::vector<ShownField> fields{};  ///< Empty unless it is on both sides.
};

struct ResourceChange {
  enum class Kind {
    pruned,
    left,  ///< It has gone from the source, and stays in the cluster.
    created,
    changed,
  };

  model::ObjectKey key;
  Kind kind = Kind::changed;
  /// A claim, a volume, a StatefulSet or a Namespace.
  bool holds_data = false;
  std::string reason{};  ///< Why it is left, as in "the Application does not prune".
  std::string file{};    ///< Where it comes from, if that is known.
  bool is_hook = false;  ///< Also what is never applied. Neither is a loss when it goes.
  ShownObject object{};
};

struct ApplicationChange {
  enum class Kind { deleted, unknown, created, changed };

  std::string ns;
  std::string name;
  std::string installation;
  Kind kind = Kind::changed;
  /// The sets and Applications that lead to it, outermost first.
  std::vector<model::ObjectKey> chain{};
  /// Such as "shop is deleted; workloads destroyed: it has the resources finalizer", or only its name.
  std::string headline{};
  /// What becomes of all that it ran, if it is deleted, moves or loses its cluster.
  std::optional<Workloads> workloads{};
  /// The Application itself.
  ShownObject object{};
  /// By their Kind. Nothing if it was not built.
  std::optional<std::vector<ResourceChange>> resources{};
  /// Why it fails or was not built, which of its files changed, and what Argo CD ignores of the change.
  std::vector<std::string> notes{};
  /// Argo CD cannot generate its manifests after the change, so nothing syncs.
  bool fails = false;
  bool moves = false;  ///< To another cluster or namespace.
  /// It is created in place of a deleted one, whose headline says so.
  bool is_successor = false;
};

/// Something that runs today, and that the change destroys or that Argo CD no longer manages.
struct ShownLoss {
  Workloads workloads = Workloads::destroyed;
  bool holds_data = false;
  /// It stands alone: "argocd/shop prunes PersistentVolumeClaim shop/data (data) and 2 more resources".
  std::string text;
  /// Indexes into Report::applications. One loss may sum up many that are alike.
  std::vector<std::size_t> applications{};
};

/// What the deletion guard would refuse or hold.
struct ShownBlock {
  model::ObjectKey holder;  ///< The object whose annotations approve it.
  std::string why;          ///< "more than 10 at once".
  std::string text;         ///< "the change to ApplicationSet argocd/shop would cost 12 Applications (...)".
  document::Value annotations{};
  /// A comment, and then a shell command if `remedy_is_command`, or else YAML.
  std::vector<std::string> remedy{};
  bool remedy_is_command = false;
  std::vector<Loss> losses{};  ///< Not for printing: nothing in them is masked.
};

/// What is to be said of a set, a project or a cluster, beyond what happens to its Applications.
struct Remark {
  enum class Kind {
    failure,
    unknown,
    created,
    changed,
    removed,
    kept,  ///< Argo CD leaves something as it is, because it was asked to.
  };

  Kind kind = Kind::changed;
  model::ObjectKey subject;
  std::string installation;
  std::string text;  ///< It does not name the subject: "generation fails, so nothing is created, ...".
  std::vector<std::string> details{};
};

struct SetReport {
  SetChange change;
  std::string installation;
  bool is_blocked = false;
};

/// The gravest first.
enum class Verdict {
  blocked,  ///< The deletion guard would stop it.
  destroys,
  fails,  ///< Something stops generating or building, or the change adds an error.
  unknown,
  differs,
  same,
};

struct Report {
  Verdict verdict = Verdict::same;
  /// "2 created, 1 deleted (1 with workloads destroyed)", or "no Application changes".
  std::string summary;
  /// The gravest first: data, then whatever else is destroyed, stranded, and left running.
  std::vector<ShownLoss> losses;
  std::vector<ShownBlock> blocks;
  std::vector<Remark> remarks;  ///< By their Kind.
  /// By installation, namespace and name.
  std::vector<ApplicationChange> applications;
  /// Indexes into `applications`, each once, with the gravest group first. Those of one group undergo the
  /// same change, so its first stands for all.
  std::vector<std::vector<std::size_t>> groups;
  std::vector<rules::Finding> findings;  ///< Those that the change adds.
  std::vector<std::string> unchecked;    ///< What was not compared.
  /// Whether names need their installation to be told apart.
  bool has_several_installations = false;
  /// Every compared set, changed or not. `applications` and `remarks` say all of it for people.
  std::vector<SetReport> sets;
  std::vector<Loss> stranded;  ///< Applications of no compared set whose cluster goes away.
};

/// The words of the JSON.
std::string_view name_of(ResourceChange::Kind kind);
std::string_view name_of(ApplicationChange::Kind kind);
std::string_view name_of(Verdict verdict);

/// "Deployment shop/web", printable.
std::string describe(const model::ObjectKey& key);

}  // namespace appset::diff
