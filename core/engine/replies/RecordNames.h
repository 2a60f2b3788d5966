#pragma once

#include "core/domain/Json.h"
#include "core/engine/replies/Reply.h"

#include <QStringList>

namespace redrive::engine::replies {

// Names only suggest which request a stray reply is about; no reply is ever matched by one. A name is a value that
// stands alone, such as "PAY-20931", or one that means something only with its field, such as "account=17".

/// The ids in a request's payload.
[[nodiscard]] QStringList namesOfRecord(const Json& payload, qint64 transaction);
/// Whatever in a reply could be such an id.
[[nodiscard]] QStringList namesInReply(const Reply& reply);

} // namespace redrive::engine::replies
