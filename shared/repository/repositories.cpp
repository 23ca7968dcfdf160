#include "repository/repositories.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include <fmt/format.h>

#include "git/fetch.hpp"
#include "redact/redactor.hpp"
#include "text/unicode.hpp"

namespace appset::repository {
namespace {

namespace fs = std::filesystem;
using git::identity_of;

std::string describe(const std::string& url, const std::string& revision) {
  return fmt::format("{} at {}", text::quote(identity_of(redact::text(url))),
                     text::quote(revision.empty() ? "HEAD" : revision));
}

bool has_remote(const git::Repository& checkout, const std::string& identity) {
  return std::ranges::any_of(checkout.remote_urls(),
                             [&](const auto& url) { return identity_of(url) == identity; });
}

}  // namespace

void Repositories::set_checkout(const RepositoryPtr& checkout, FileViewPtr files) {
  opened_[checkout->directory()] = checkout;
  trees_[{checkout->directory(), ""}] = std::move(files);
}

render::Answer<TreePtr> Repositories::tree(const std::string& url, const std::string& revision) {
  return std::visit([](auto each) -> render::Answer<TreePtr> { return each; }, answer(url, revision, true));
}

render::Answer<FileViewPtr> Repositories::source(const std::string& url, const std::string& revision) {
  return answer(url, revision, false);
}

bool Repositories::is_checkout(const std::string& url) {
  const std::scoped_lock lock(mutex_);
  const auto* location = location_of(url, false);
  return is_own_url(url) || std::ranges::any_of(checkouts(), [&](const RepositoryPtr& checkout) {
           return location ? checkout == open(location->directory) : has_remote(*checkout, identity_of(url));
         });
}

Repositories::Place Repositories::place_of(const fs::path& path) {
  const std::scoped_lock lock(mutex_);
  const auto real = fs::weakly_canonical(fs::absolute(path));
  const auto place_in = [&](FileViewPtr view) {
    const auto inside = real.lexically_relative(view->directory()).string();
    return Place{std::move(view), inside == "." ? "" : inside};
  };
  if (const auto root = git::checkout_holding(path)) {
    auto place = place_in(from_working_tree(open(*root)));
    // The user may name a directory that git ignores.
    const bool is_compared = settings_.checkout_revision.has_value();
    if (place.path.empty() || place.repository->find(place.path) || is_compared) return place;
  }
  std::vector<fs::path> roots{settings_.home};
  for (const auto& location : settings_.locations) roots.push_back(location.directory);
  for (const auto& root : roots) {
    if (root.empty() || git::checkout_holding(root)) continue;
    if (*real.lexically_relative(fs::canonical(root)).begin() != "..") return place_in(from_directory(root));
  }
  return place_in(from_directory(fs::is_directory(real) ? real : real.parent_path()));
}

render::Answer<FileViewPtr> Repositories::answer(const std::string& url, const std::string& revision,
                                                 bool for_generator) {
  const std::scoped_lock lock(mutex_);
  const auto* location = location_of(url, for_generator);
  const auto [answer, is_new] = answers_.try_emplace({url, revision, location});
  if (!is_new) return answer->second;
  try {
    answer->second = find(url, revision, location);
  } catch (const std::runtime_error& error) {
    answer->second = render::Unavailable{fmt::format("the repository {} cannot be read: {}",
                                                     describe(url, revision), text::printable(error.what()))};
  }
  return answer->second;
}

const Repositories::Location* Repositories::location_of(const std::string& url, bool for_generator) const {
  const auto& locations = settings_.locations;
  if (locations.empty()) return nullptr;
  auto location = std::ranges::find(locations, url, &Location::url);
  if (location == locations.end()) {
    location = std::ranges::find(locations, identity_of(url),
                                 [](const Location& each) { return identity_of(each.url); });
  }
  if (location == locations.end() && for_generator)
    location = std::ranges::find(locations, "*", &Location::url);
  return location == locations.end() ? nullptr : &*location;
}

bool Repositories::is_own_url(const std::string& url) const {
  return std::ranges::any_of(settings_.own_urls,
                             [&](const auto& own) { return identity_of(own) == identity_of(url); });
}

render::Answer<FileViewPtr> Repositories::find(const std::string& url, const std::string& revision,
                                               const Location* location) {
  fs::path clone;
  if (location) {
    if (auto tree = from_location(*location, revision)) return tree;
    clone = location->directory;
  } else if (is_own_url(url)) {
    const auto root = git::checkout_holding(settings_.home);
    if (!root) return from_directory(settings_.home);
    if (auto tree = from_checkout(open(*root), revision)) return tree;
    clone = *root;
  } else {
    for (const auto& checkout : checkouts()) {
      if (!has_remote(*checkout, identity_of(url))) continue;
      if (auto tree = from_checkout(checkout, revision)) return tree;
      clone = checkout->directory();
    }
  }
  if (settings_.fetches) {
    print_note("fetching " + describe(url, revision));
    const auto fetched =
        git::fetch(url, revision, settings_.cache.empty() ? git::default_cache() : settings_.cache);
    return FileView::of_commit(fetched.repository, fetched.commit, identity_of(redact::text(url)));
  }
  if (!clone.empty()) {
    return render::Unavailable{
        fmt::format("the clone in {} has no revision {}; fetch it there, or pass --fetch",
                    text::quote(clone.string()), text::quote(revision))};
  }
  return render::Unavailable{fmt::format(
      "the repository {} is not in the input; pass --repo URL=DIR or --fetch", describe(url, revision))};
}

FileViewPtr Repositories::from_location(const Location& location, const std::string& revision) {
  const auto& clone = open(location.directory);
  if (!clone) return from_directory(location.directory);
  const bool is_compared = settings_.checkout_revision && std::ranges::count(checkouts(), clone) > 0;
  return is_compared ? from_checkout(clone, revision) : at_revision(clone, revision);
}

FileViewPtr Repositories::from_checkout(const RepositoryPtr& checkout, const std::string& revision) {
  if (!checkout->follows(revision)) return at_revision(checkout, revision);
  const bool is_earlier_side = settings_.checkout_revision && !settings_.checkout_revision->name.empty();
  if (!is_earlier_side && noted_.insert(checkout->directory()).second) {
    print_note(fmt::format("reading the working tree in {}, with any uncommitted changes, as {}",
                           text::quote(checkout->directory().string()),
                           text::quote(revision.empty() ? "HEAD" : revision)));
  }
  return from_working_tree(checkout);
}

FileViewPtr Repositories::from_working_tree(const RepositoryPtr& checkout) {
  return cached(checkout->directory(), "", [&] {
    const auto& base = settings_.checkout_revision;
    if (base && !base->name.empty()) return FileView::of_commit(checkout, base_commit(*checkout, *base).hash);
    return FileView::of_working_tree(checkout);
  });
}

FileViewPtr Repositories::from_directory(const fs::path& directory) {
  return cached(fs::canonical(directory), "", [&] { return FileView::of_directory(directory); });
}

FileViewPtr Repositories::at_revision(const RepositoryPtr& repository, const std::string& revision) {
  const auto commit = repository->commit_of(revision);
  if (!commit) return nullptr;
  return cached(repository->directory(), *commit, [&] { return FileView::of_commit(repository, *commit); });
}

const FileViewPtr& Repositories::cached(const fs::path& directory, const std::string& commit,
                                        const std::function<FileViewPtr()>& list) {
  auto& tree = trees_[{directory, commit}];
  if (!tree) tree = commit.empty() && !unsaved_.empty() ? list()->with_contents(unsaved_) : list();
  return tree;
}

const RepositoryPtr& Repositories::open(const fs::path& directory) {
  auto& repository = opened_[fs::canonical(directory)];
  if (!repository)
    repository = git::Repository::open(directory, settings_.fetches ? git::Network::on : git::Network::off);
  return repository;
}

const std::vector<RepositoryPtr>& Repositories::checkouts() {
  if (checkouts_) return *checkouts_;
  auto& found = checkouts_.emplace();
  std::set<fs::path> tried;
  for (const auto& path : settings_.near) {
    const auto root = git::checkout_holding(path);
    if (!root || !tried.insert(*root).second) continue;
    try {
      found.push_back(open(*root));
    } catch (const git::Error& error) {
      print_note(fmt::format("the checkout that holds {} cannot be read: {}", text::quote(path.string()),
                             error.what()));
    }
  }
  return found;
}

void Repositories::print_note(std::string_view line) const {
  if (settings_.print_note) settings_.print_note(line);
}

}  // namespace appset::repository
