#pragma once

#include "core/domain/Packed.h"
#include "core/domain/Text.h"
#include "core/sql/Database.h"

namespace redrive::sql {

/// Reads a packed column. Damage fails the work, since going on without what it held could pay twice.
template <class Fields> void unpackStored(QByteArrayView bytes, const Fields& fields) {
    if (!unpack(bytes, fields))
        throw Failure(Failure::Kind::Other, Text::tr("A stored record is damaged. Restore the store from a backup."));
}

} // namespace redrive::sql
