#include "core/desk/Desk.h"

#include "core/client/Api.h"
#include "core/desk/StateFolder.h"
#include "core/desk/Sync.h"
#include "core/desk/index/Index.h"
#include "core/desk/runs/RunBook.h"
#include "core/desk/sharing/Sharing.h"

namespace redrive::desk {

Result<std::unique_ptr<Desk>> Desk::open(DeskOptions options) {
    auto api = client::Api::make(options.connection, options.secrets);
    if (!api)
        return fail(api.error());
    const StateFolder state(options.stateFolder, options.connection);
    std::optional<QString> folder = options.offlineFirst ? state.lastUsed() : std::nullopt;
    std::optional<client::Account> account;
    if (!folder) {
        Result<client::Account> signedIn = client::signIn(**api, options.clock());
        const Result<QString> used =
            signedIn.and_then([&](const client::Account& known) { return state.use(known.storeId); });
        if (!used)
            return fail(used.error());
        folder = *used;
        account = std::move(*signedIn);
    }

    std::unique_ptr<Desk> desk(new Desk(std::move(options), std::move(*api), *folder));
    desk->m_sharing = std::make_unique<Sharing>(*desk);
    desk->m_sync = std::make_unique<Sync>(*desk, *desk->m_sharing, account);
    const Result<> opened = desk->m_indexThread.call([&] {
        return Index::open(*folder, desk->m_options.clock).transform([&](std::unique_ptr<Index> index) {
            desk->m_index = std::move(index);
        });
    });
    const Result<> ready = opened.and_then([&] {
        return desk->write([&](Index& index) {
            if (account)
                index.setServer({*account, index.server().settings});
            adoptOrphanedRuns(index);
        });
    });
    if (!ready)
        return fail(ready.error());
    return desk;
}

Desk::Desk(DeskOptions options, std::unique_ptr<client::Api> api, QString folder)
    : m_options(std::move(options)), m_api(std::move(api)), m_folder(std::move(folder)) {}

Desk::~Desk() {
    m_syncThread.call([this] {
        m_sync.reset();
        m_sharing.reset();
    });
    m_indexThread.call([this] { m_index.reset(); });
}

Result<> Desk::sync(const std::function<void(SyncProgress)>& progress) {
    return m_syncThread.call([&] { return m_sync->run(std::nullopt, progress); });
}

std::future<Result<>> Desk::lookAgainLater(Queue queue) {
    return m_syncThread.post([this, queue] { return m_sync->run(queue, {}); });
}

Result<> Desk::share() {
    return withSharing([](Sharing& team) { return team.exchange(); });
}

void Desk::interrupt() {
    m_interrupted = true;
    m_api->abort();
}

void Desk::transact(Access access, const std::function<void(Index&)>& work) {
    m_index->transact(access, work);
}

} // namespace redrive::desk
