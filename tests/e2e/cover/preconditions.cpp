// What only a broken precondition causes is a note, and no finding.
// RUN: cover --budget 1500x
// OUTPUT: states preconditions with MY_ASSERT
// OUTPUT: table_of_bytes: note: .* is taken as a precondition
// OUTPUT: Stack::Below: note: .* with MY_ASSERT
// OUTPUT: had to be allocated in another way
// OUTPUT: Entry::Large: 2 of 2
#include <assert.h>

#define MY_ASSERT(condition)

int name_length(int kind) {
  MY_ASSERT(kind >= 0 && kind < 2);
  static const int kLengths[] = {3, 5};
  return kLengths[kind];
}

int table(int size, int width) {
  assert(size > 0);  // EXPECT: cover/crash
  return width;
}
int table_of_bytes(int size, bool wide) { return table(size, wide ? 2 : 1); }

int table_of_halves(unsigned char size) { return table(size - 200, 2); }  // Its own fault.

void drop(char* text) { delete[] text; }

class Stack {
 public:
  void Pop() {
    MY_ASSERT(size_ > 0);
    --size_;
  }
  int Below() const { return items_[size_]; }

 private:
  int size_ = 0, items_[2] = {};
};

// Its library hands out only constant ones.
class Entry {
 public:
  bool Large() const { return size_ > 100 ? true : false; }

 private:
  friend class Index;
  Entry() = default;
  int size_ = 0;
};

class Index {
 public:
  explicit Index(int size) { first_.size_ = size; }
  const Entry* First() const { return &first_; }

 private:
  Entry first_;
};
