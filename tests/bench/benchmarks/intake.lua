-- For wrk. The body has about 300 bytes, like the peer's.
local template
local sent = 0

function init(arguments)
    wrk.headers["Idempotency-Key"] = "%08x-%04x-%04x-%04x-%012d"
    local body = '{"officeId":1,"legalFormId":1,"firstname":"Amina","middlename":"Chidinma","lastname":"Okafor",'
        .. '"externalId":"EXT-############","mobileNo":"+2347000000000","emailAddress":"amina.okafor@example.com",'
        .. '"active":true,"activationDate":"' .. arguments[1] .. '","dateFormat":"dd MMMM yyyy","locale":"en"}'
    template = wrk.format("POST", nil, nil, body):gsub("############", "%%012d")
end

function request()
    sent = sent + 1
    return template:format(math.random(0, 0x7fffffff), math.random(0, 0xffff), math.random(0, 0xffff),
        math.random(0, 0xffff), sent, sent)
end

function done(summary)
    local errors = summary.errors
    print(string.format('{"answered":%d,"seconds":%f,"errors":%d}', summary.requests, summary.duration / 1e6,
        errors.connect + errors.read + errors.write + errors.status))
end
