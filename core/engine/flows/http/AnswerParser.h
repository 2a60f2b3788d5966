#pragma once

#include "core/engine/flows/Call.h"

#include <memory>

namespace redrive::engine::flows {

/// Reads one HTTP answer after another from a connection's bytes.
class AnswerParser {
public:
    enum class State { Incomplete, Complete, Broken };

    AnswerParser();
    ~AnswerParser();
    Q_DISABLE_COPY_MOVE(AnswerParser)

    void begin();
    /// No bytes mean that the connection has closed.
    [[nodiscard]] State read(QByteArrayView bytes);
    /// Whether any of the answer has come.
    [[nodiscard]] bool hasBegun() const { return m_begun; }
    /// Of a complete answer: whether its connection can take another call.
    [[nodiscard]] bool allowsReuse() const;
    [[nodiscard]] CallResult take();

private:
    struct Parsing;
    std::unique_ptr<Parsing> m_parsing;
    std::string m_unread;
    bool m_begun = false;
};

} // namespace redrive::engine::flows
