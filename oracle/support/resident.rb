# Serves many cases from one Ruby, with a fork for each. Ruby loads this before the program, and each
# child returns from it to run that.
lambda do
  requests = IO.new(198, "rb")
  replies = IO.new(199, "wb")
  replies.sync = true
  replies.write([0, 0].pack("l<2"))
  while requests.read(1)
    child = fork or return
    status = Process.wait2(child)[1]
    replies.write([status.exitstatus || -status.termsig, 0].pack("l<2"))
  end
  exit!
end.call
