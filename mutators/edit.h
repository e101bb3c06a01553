// Exact changes to an input. Each takes the bytes of a sample, or a copy in which only scalars were changed.
#pragma once

#include "mutators/codec.h"

namespace harnessgen {

void SetScalar(const Codec& codec, const Field& field, Ordinal value, Bytes& bytes);

// Replaces bytes [begin, end). `content` must not be part of `bytes`.
void Splice(Bytes& bytes, size_t begin, size_t end, ByteView content);

// The field of a pointer's or an array's element number `index`; for one past the last, the field that follows.
uint32_t ElementField(const Sample& sample, uint32_t field, uint32_t index);

// Replaces `removed` elements from number `first` by `added` encoded ones. False if the shape forbids the new length.
bool ReplaceElements(const Codec& codec, const Sample& sample, uint32_t field, uint32_t first, uint32_t removed,
                     ByteView content, uint32_t added, Bytes& bytes);

// Drops elements from the end, or adds copies of the last one.
bool Resize(Codec& codec, const Sample& sample, uint32_t field, uint32_t count, Bytes& bytes);

// Makes a pointer null or an alias, by its tag.
void SetTag(const Field& field, uint8_t tag, Bytes& bytes);

// Gives one of the sample's objects room for `needed` bytes. False if it cannot have that many.
bool Grow(Codec& codec, const Sample& sample, uint32_t object, uint32_t needed, Bytes& bytes);

// Appends the simplest value of a shape: zeros, nulls and the fewest elements.
void AppendSimplest(const Model& model, uint32_t shape, Bytes& bytes);

}  // namespace harnessgen
