#include "core/engine/flows/http/AnswerParser.h"

#include "core/engine/flows/HttpCaller.h"

#include <boost/beast/core/string.hpp>
#include <boost/beast/http/basic_parser.hpp>
#include <curl/curl.h>

namespace redrive::engine::flows {

namespace beast = boost::beast;

namespace {

constexpr quint32 LargestHead = 256 << 10;

/// In seconds, or as a date.
Duration retryAfterIn(const QByteArray& value) {
    bool numeric = false;
    qint64 seconds = value.toLongLong(&numeric);
    if (!numeric)
        seconds = curl_getdate(value.constData(), nullptr) - QDateTime::currentSecsSinceEpoch();
    return std::chrono::seconds(std::clamp<qint64>(seconds, 0, 86'400));
}

} // namespace

struct AnswerParser::Parsing final : beast::http::basic_parser<false> {
    using Text = beast::string_view;
    using Error = beast::error_code;

    Parsing() {
        eager(true);
        header_limit(LargestHead);
        body_limit(std::numeric_limits<quint64>::max());
    }

    void on_response_impl(int status, Text, int, Error&) override { result.status = status; }
    void on_field_impl(beast::http::field field, Text name, Text value, Error&) override {
        if (field == beast::http::field::retry_after)
            result.retryAfter = retryAfterIn(QByteArray(value.data(), qsizetype(value.size())));
        else if (beast::iequals(name, "x-served-from-cache"))
            result.replayed = beast::iequals(value, "true");
    }
    size_t on_body_impl(Text bytes, Error&) override {
        result.body.append(bytes.data(),
                           std::min(qsizetype(bytes.size()), HttpCaller::LargestAnswer - result.body.size()));
        return bytes.size();
    }
    size_t on_chunk_body_impl(uint64_t, Text bytes, Error& error) override { return on_body_impl(bytes, error); }
    void on_request_impl(beast::http::verb, Text, Text, int, Error&) override {}
    void on_header_impl(Error&) override {}
    void on_body_init_impl(const boost::optional<uint64_t>&, Error&) override {}
    void on_chunk_header_impl(uint64_t, Text, Error&) override {}
    void on_finish_impl(Error&) override {}

    CallResult result;
};

AnswerParser::AnswerParser() = default;
AnswerParser::~AnswerParser() = default;

void AnswerParser::begin() {
    m_parsing = std::make_unique<Parsing>();
    m_unread.clear();
    m_begun = false;
}

AnswerParser::State AnswerParser::read(QByteArrayView bytes) {
    beast::error_code error;
    if (bytes.empty()) {
        if (!m_parsing->is_header_done())
            return State::Broken;
        m_parsing->put_eof(error);
        return error ? State::Broken : State::Complete;
    }
    m_begun = true;
    m_unread.append(bytes.data(), bytes.size());
    while (!m_unread.empty()) {
        // Some servers end the status line at the code, where Beast demands a space.
        if (constexpr size_t CodeEnd = 12;
            !m_parsing->is_header_done() && m_unread.starts_with("HTTP/") && m_unread.find('\r') == CodeEnd)
            m_unread.insert(CodeEnd, " ");
        m_unread.erase(0, m_parsing->put(boost::asio::const_buffer(m_unread.data(), m_unread.size()), error));
        if (error)
            return error == beast::http::error::need_more && m_unread.size() <= LargestHead ? State::Incomplete
                                                                                            : State::Broken;
        if (m_parsing->is_done() && m_parsing->result.status / 100 != 1)
            return State::Complete;
        if (m_parsing->is_done()) // An interim answer, such as 100 Continue.
            m_parsing = std::make_unique<Parsing>();
    }
    return State::Incomplete;
}

bool AnswerParser::allowsReuse() const {
    return m_parsing->keep_alive() && m_unread.empty();
}

CallResult AnswerParser::take() {
    return std::move(m_parsing->result);
}

} // namespace redrive::engine::flows
