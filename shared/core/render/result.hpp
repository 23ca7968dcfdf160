#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "document/path.hpp"
#include "document/value.hpp"
#include "gotemplate/error.hpp"
#include "gotemplate/value.hpp"

// What rendering a set gives. Messages are one printable line that stands alone.
namespace appset::render {

/// One set of parameters: a map. Its content is shared with other rows, so it must not be changed.
using Row = gotemplate::Value;

/// A place in the ApplicationSet.
struct Place {
  document::Path path;
  /// Bytes of the string at `path`, for Source::locate. A size of 0 stands for the whole value.
  gotemplate::Extent extent;
  /// Whether the last key of `path` is meant, and not its value.
  bool in_key = false;

  friend bool operator==(const Place&, const Place&) = default;
};

/// Why Argo CD generates nothing from the set. One cause is one Failure, however many rows it spoils.
struct Failure {
  enum class Kind {
    // A template.
    template_syntax,     ///< Also an unclosed placeholder without goTemplate.
    undefined_function,  ///< `name` is the function.
    missing_key,         ///< `name` is the key or field. Also a field of null or of a string.
    execution,           ///< `name` is the function, if one failed.
    bad_patch,
    // The shape of the generators.
    wrong_type,     ///< A field holds what its type cannot.
    child_count,    ///< A matrix without exactly two children, or a merge with fewer.
    empty_child,    ///< A child with no generator, or with one nested too deep.
    crowded_child,  ///< A child with several generators.
    no_merge_keys,
    empty_generator,  ///< A git generator with neither `directories` nor `files`.
    bad_selector,     ///< `name` is the key, value or operator.
    // What the generators read.
    bad_element,  ///< Of a list. `name` is the key, if one is at fault.
    bad_elements_yaml,
    matrix_key_clash,     ///< `name` is the key.
    duplicate_merge_key,  ///< `name` is the repeated key, as JSON.
    missing_project,      ///< `name` is the project.
    bad_git_file,         ///< `name` is the file, or a directory that a pattern for files matched.
    bad_decision_resource,
    source_failed,  ///< A repository, provider or plugin answered with an error that Argo CD would get too.
    panic,          ///< The controller crashes on the set, retries, and writes no condition.
  };

  Kind kind = Kind::execution;
  Place place;
  std::string message;
  std::string name;
  /// Whether the set alone proves it: no cluster, project, repository or supplied row had a part in it.
  bool from_set_alone = true;
  Row parameters;         ///< The first row that caused it, if a row did.
  std::size_t count = 1;  ///< How often it occurred.
};

/// A part of the result that cannot be determined from our input.
struct Unknown {
  enum class Kind {
    generator,  ///< `place` is the generator. Its rows are missing.
    /// `place` is a template that depends on the clock, on chance or on a Go feature that we lack.
    value,
    budget,  ///< A limit was passed at `place`, and rendering stopped there.
  };

  Kind kind = Kind::generator;
  Place place;
  std::string reason;
  /// Whether Applications may be missing because of it. If not, only fields of listed Applications are
  /// unknown.
  bool hides_applications = true;
  std::size_t count = 1;
};

/// Something that Argo CD does silently, and that the author probably did not intend.
struct Remark {
  enum class Kind {
    // Argo CD's result may differ from one pass to the next.
    order_dependent,      ///< A flatList, two keys that become one, or overrides of a shared map.
    shared_cluster_name,  ///< `name` is the name. The last Secret by name is taken here.
    // Rows that were probably expected are missing. In a matrix's second child, missing for every row of the
    // first.
    no_generator,         ///< An entry of `generators` that holds none.
    no_cluster_matched,   ///< `place` is the selector.
    no_row_selected,      ///< A post-selector dropped every row.
    no_path_matched,      ///< `name` is the git pattern.
    malformed_pattern,    ///< `name` is the git pattern.
    shadowed_matrix_key,  ///< With goTemplate, the first child's differing value wins. `name` is the key.
    unmatched_merge_row,  ///< A later child's row overrides nothing. `name` is its merge key, as JSON.
    absent_merge_key,     ///< No row of the child has it. `place` is in `mergeKeys`; `name` is the key.
    // Text that reaches an Application.
    empty_row,               ///< A row with no keys: the template is used unrendered.
    unreplaced_placeholder,  ///< Without goTemplate. `name` is the trimmed text between the braces.
    no_value,                ///< `<no value>` was printed. `name` is the dotted fields, if they are plain.
    map_printed,
    list_printed,
  };

  Kind kind = Kind::order_dependent;
  Place place;
  std::string message;
  std::string name;
  Row parameters;         ///< The first row that caused it, if a row did.
  std::size_t count = 1;  ///< How often it occurred.
  /// Indexes of the first few Applications that it touches, if it arose while they were made.
  std::vector<std::size_t> applications;
};

class FilledTemplate;

struct Application {
  /// Most are one row of their generator's template, and have no object until it is asked for.
  std::shared_ptr<const FilledTemplate> filled_template;
  std::size_t row = 0;
  /// The object of one that is not: it is patched or unrendered, or has a templated key or namespace.
  document::Value built;
  Row parameters;
  std::size_t generator_index = 0;  ///< In `spec.generators`.
  std::string_view generator_kind;  ///< "list", "matrix"... Static text.
  /// Paths in its object at and below which nothing can be told. An unknown string holds its template's text.
  /// The name is never among them: an Application with an unknown name is not listed.
  std::vector<document::Path> unknown_fields;
  /// The rendered templatePatch, if there is one.
  std::shared_ptr<const document::Value> patch;

  /// A whole Application, without the fields that Argo CD omits when empty. Its values keep the spans of the
  /// template; those that the patch wrote have the span of `templatePatch`. ObjectCursor is cheaper for one
  /// pass over many.
  const document::Value& object() const;
  /// The same, for a caller that keeps or edits it.
  document::Value copy_of_object() const;
  std::string_view name() const;
  /// `spec.generators[0].list`.
  document::Path generator() const;
  /// Whether nothing at, above or below the path is unknown.
  bool knows(const document::Path& path) const;
};

enum class Outcome {
  rendered,
  failed,          ///< Argo CD creates, changes and deletes nothing.
  partly_unknown,  ///< There are Applications, but others or some of their fields are unknown.
  unknown,         ///< No Application is known, which does not mean that there is none.
};

struct Result {
  /// In the order of generation, repeated names included. None if the set fails or passes a limit.
  std::vector<Application> applications;
  std::vector<Failure> failures;  ///< Argo CD reports the first.
  std::vector<Unknown> unknowns;
  std::vector<Remark> remarks;
  std::size_t steps = 0;  ///< The work done, in the unit of gotemplate::Limits::steps.

  Outcome outcome() const;
  /// Whether `applications` names all that Argo CD would keep. Only then does absence mean deletion.
  bool lists_every_application() const;
};

}  // namespace appset::render
