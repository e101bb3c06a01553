// Finds, from types and names, how a library's objects are made, changed and destroyed.
#pragma once

#include "harnessgen/spec/call_graph.h"

namespace harnessgen {

// A call that makes or changes a handle.
struct Operation {
  enum class Role : uint8_t {
    kReturns,      // The handle is its result.
    kStores,       // It stores the handle through the parameter `self`.
    kInitialises,  // The handle is the caller's own memory, which it gets as `self`.
    kChanges,      // It gets the handle as `self`.
  };

  const Function* function = nullptr;
  Role role = Role::kReturns;
  size_t self = SIZE_MAX;
  bool owned = false;                    // The handle is new, and not part of another object.
  const Function* destructor = nullptr;  // For an owned one. C++'s `delete` is not listed here.
  bool by_address = false;               // The destructor takes the address of the handle.
};

struct Lifecycle {
  std::vector<Operation> makers;  // The first needs no handle that cannot be made without this one.
  std::vector<Operation> changers;
};

// Of the functions that one unit declares, so that its tests can call them.
class Lifecycles {
 public:
  Lifecycles(const Program& program, CallGraph& graph, const Unit& unit);

  // Null unless the type is a handle: it has a constructor, and either a destructor or no fields that can be set.
  const Lifecycle* Of(const Type& type) const;
  // Whether the function may free the handle that it gets as a parameter, or give it to another object.
  bool Consumes(const Function& function, size_t parameter) const;

  const Program& program() const { return program_; }
  CallGraph& graph() const { return graph_; }

 private:
  const Type* Pointee(const Function& function, TypeId pointer) const;
  const Type* Object(const Function& function, TypeId pointer, int levels = 1) const;
  bool Frees(const Function& function, size_t parameter) const;
  bool IsDestructor(const Function& function) const;
  bool CanCall(const Operation& operation) const;
  bool Assigns(const Function& function) const;
  void NoteMaker(const Function& function);
  void NoteChanger(const Function& function);
  void ChooseDestructor(const std::string& key, std::vector<Operation>& makers) const;
  void FindHandles();
  bool IsManaged(const std::string& key) const;
  bool CanSetFields(const std::string& key) const;

  const Program& program_;
  CallGraph& graph_;
  const Unit& unit_;
  std::vector<const Function*> destructors_;
  std::map<std::string, std::vector<Operation>> makers_;  // By the key of the type, as are the next two.
  std::map<std::string, const Type*> types_;
  std::map<std::string, Lifecycle> handles_;
  std::set<std::pair<std::string, std::string>> derived_;  // A class, and one of its bases.
};

}  // namespace harnessgen
