n=int(input())
print(1,2,3,sep="".join("-" for _ in range(n)))
